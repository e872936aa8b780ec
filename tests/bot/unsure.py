from dataclasses import replace


def with_three_close(find):
    """The real search with its best three all counted as close, whatever the fitted weights."""

    def widened(*arguments):
        found = find(*arguments)
        return found and replace(found, close=found.standing.ranked[:3])

    return widened
