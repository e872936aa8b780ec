import time


class Stopwatch:
    """Milliseconds by stage. Each lap is booked to the stage that just ended."""

    def __init__(self) -> None:
        self.ms: dict[str, float] = {}
        self._started = self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        moment = time.perf_counter()
        self.ms[stage] = round(self.ms.get(stage, 0) + 1000 * (moment - self._last), 2)
        self._last = moment

    @property
    def total_ms(self) -> float:
        return 1000 * (time.perf_counter() - self._started)
