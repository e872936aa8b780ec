"""Acts once on each press of a button and each reaction."""

import logging
from dataclasses import dataclass, replace

from sqlmodel import Session

from bot.chat import Click, Form, Post, Reaction
from bot.conversation.presses import file_pick
from bot.conversation.replies import person_button
from bot.markdown import literal
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.actions import Desk
from bot.staff.audit import ActionRefused, actor_of
from bot.staff.buttons import StaffViews, press
from bot.staff.handover.handovers import locked_conversation, request_person, unresolved_handover
from bot.staff.incidents.gathering import mark_wish_for_a_person
from bot.staff.pause import is_paused
from bot.store.conversations import is_silenced, place_of
from bot.store.deliveries import answer_posted_as, enqueue, parts_tagged
from bot.store.tables import AnswerRow, ClickRow, ConversationRow, ThreadState
from bot.store.visits import set_state
from bot.store.votes import apply_reaction, cast_vote
from retrieval.documents import Audience
from storage.database import Database, DatabaseUnavailable

log = logging.getLogger(__name__)


def is_for_staff(click: Click) -> bool:
    return not click.action.startswith(("vote:", "person:", "pick:"))


@dataclass
class Clicks:
    database: Database
    settings: BotSettings
    phrases: Phrases
    desk: Desk
    views: StaffViews

    def act_on(self, click: Click, by_staff: bool) -> Post | Form | None:
        try:
            if click.message_id and by_staff:
                click = self._aimed(click)
            # Opening a form changes nothing, and whichever replica answers first must show it.
            if by_staff and (form := self.views.form_for(click.action)):
                return form
            return self._act_once(click, by_staff)
        except ActionRefused as refusal:
            return Post(literal(str(refusal)))
        except Exception as error:
            unexpected = not isinstance(error, DatabaseUnavailable)
            log.error("The button %s failed: %s", click.action, error, exc_info=unexpected)
            return Post(self.phrases("apology"))

    def count(self, reaction: Reaction) -> None:
        with self.database.writing(f"votes:{reaction.person.id}") as session:
            answer_id = apply_reaction(session, reaction)
            if answer_id is None or reaction.up or not reaction.added:
                return
            conversation, tag = self._could_hand_over(session, answer_id), f"offer:{answer_id}"
            # A reaction has no private reply, so only the asker's gets an offer, and only once.
            if conversation is None or conversation.asker != reaction.person.id:
                return
            if not parts_tagged(session, tag) and not is_paused(session):
                self._note_the_offer(session, conversation)
                button = person_button(answer_id, self.phrases)
                offer = Post(self.phrases("offer_a_person"), buttons=(button,))
                place = place_of(session, conversation)
                enqueue(session, conversation.platform, place, offer, tag=tag)

    def _aimed(self, click: Click) -> Click:
        with self.database.reading() as session:
            answer_id = answer_posted_as(session, click.platform, click.message_id)
        if answer_id is None:
            raise ActionRefused("That message is not one of my answers.")
        return replace(click, action=f"{click.action}:{answer_id}")

    def _act_once(self, click: Click, by_staff: bool) -> Post | None:
        name, *ids = click.action.split(":")
        is_action = by_staff and name in self.desk.actions
        # What a click changes commits with its claim, so that a redelivery makes up for a crash.
        with (
            self.desk.transaction(name, "".join(ids[:1]))
            if is_action
            else self.database.writing(f"votes:{click.person.id}")
        ) as session:
            claim = ClickRow(platform=click.platform, id=click.id)
            if not self.database.insert_new(session, claim):
                return None
            match name, ids:
                case "vote", ["up" | "down" as thumb, answer_id]:
                    return self._vote(session, answer_id, click.person.id, thumb)
                case "person", [answer_id]:
                    return self._call_a_person(session, answer_id)
                case "pick", [answer_id, "1" | "2" | "3" as number]:
                    refusal = file_pick(self.database, session, click, answer_id, int(number))
                    return Post(self.phrases(refusal)) if refusal else None
                case _ if is_action:
                    return press(self.desk, session, click)
        if not by_staff:
            return Post(self.phrases("staff_only"))
        view = self.views.view_for(click.action, actor_of(click.person))
        return view or Post(self.phrases("button_expired"))

    def _vote(self, session: Session, answer_id: str, person: str, thumb: str) -> Post:
        thanks = self.phrases(f"voted_{thumb}")
        if not cast_vote(session, answer_id, person, thumb == "up"):
            return Post(self.phrases("button_expired"))
        thread = None if thumb == "up" else self._could_hand_over(session, answer_id)
        if thread is None:
            return Post(thanks)
        if thread.asker == person:
            self._note_the_offer(session, thread)
        offer = f"{thanks} {self.phrases('offer_a_person')}"
        return Post(offer, buttons=(person_button(answer_id, self.phrases),))

    def _note_the_offer(self, session: Session, thread: ConversationRow) -> None:
        """So that a typed "yes" is understood."""
        locked = locked_conversation(self.database, session, thread.id)
        set_state(session, locked, ThreadState.OFFERED)

    def _call_a_person(self, session: Session, answer_id: str) -> Post:
        answer = session.get(AnswerRow, answer_id)
        if answer is None or answer.conversation_id is None:
            return Post(self.phrases("button_expired"))
        thread = locked_conversation(self.database, session, answer.conversation_id)
        if mark_wish_for_a_person(session, thread):
            return Post(self.phrases("handover_already"))
        is_new = request_person(session, thread, answer.question, answer)
        return Post(self.phrases("handover_asking" if is_new else "handover_already"))

    def _could_hand_over(self, session: Session, answer_id: str) -> ConversationRow | None:
        answer = session.get_one(AnswerRow, answer_id)
        thread = session.get(ConversationRow, answer.conversation_id or 0)
        if thread is None or not self.settings.reaches_staff or answer.audience == Audience.STAFF:
            return None
        has_a_person = is_silenced(session, thread) or unresolved_handover(session, thread)
        return None if has_a_person else thread
