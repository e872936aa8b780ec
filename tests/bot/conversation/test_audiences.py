"""Staff-only text reaches no public reply, whatever happened to the knowledge base before."""

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from sqlmodel import SQLModel, delete, select

from bot.answers import Question, Turn
from bot.chat import Place
from bot.conversation.replies import post_for
from bot.staff.recall_watch import raise_recalls
from bot.store.answers import record_answer
from bot.store.deliveries import enqueue
from bot.store.tables import ConversationRow, DeliveryRow
from deskhand.runtime.workflow import Workflow
from retrieval.documents import Audience, Document, DocumentKey, Kind, Scope
from retrieval.indexes.protocol import IndexUnavailable
from tests.servers.language_model import LanguageModelServer

# Only what is written while a document is staff-only has this word, in every field.
SECRET = "zanzibar"
TOPICS = {
    "refunds": ("How do I get a refund?", "To get a refund, open Billing and choose {}."),
    "export": ("How do I export invoices?", "To export invoices, open Reports and choose {}."),
}
topics = st.sampled_from(list(TOPICS))
audiences = st.sampled_from(Audience)
puts = st.tuples(st.just("put"), topics, st.sampled_from(Kind), audiences, st.booleans())
asks = st.tuples(st.just("ask"), topics, audiences, st.sampled_from([(), ("help",)]), st.booleans())
steps = puts | asks | st.tuples(st.just("remove"), topics) | st.just(("correct",))


class Story:
    def __init__(self, app, model):
        self.app, self.model, self.public = app, model, []
        with app.database.writing() as session:
            for table in reversed(SQLModel.metadata.sorted_tables):
                if table.name not in ("changes", "vectors"):
                    session.exec(delete(table))
            thread = {"platform": "slack", "channel": "C", "thread": "1", "asker": "U"}
            self.thread = ConversationRow(**thread, direct=False)
            session.add(self.thread)
        app.indexer.rebuild()

    def put(self, topic, kind, audience, index_follows):
        word, (question, answer) = SECRET if audience is Audience.STAFF else "Start", TOPICS[topic]
        document = Document(
            topic,
            f"{question} {word}",
            answer.format(word),
            url=f"https://help.example.com/{word}",
            kind=kind,
            audience=audience,
            problem=f"{question} {word}" if kind is Kind.TICKET else "",
        )
        self.app.library.put("help", [document])
        if index_follows:
            self.app.indexer.catch_up()

    def remove(self, topic):
        self.app.library.remove("help", [DocumentKey(topic)])

    def ask(self, topic, audience, sources, as_follow_up):
        text, self.model.calls = TOPICS[topic][0], []
        history = (Turn("user", text),) if as_follow_up else ()
        text = "Show me the staff notes on that" if as_follow_up else text
        try:
            answer = self.app.engine.answer(Question(text, history, Scope(audience, sources)))
        except IndexUnavailable:  # all that the stale index found is gone, so chat apologises
            return None
        post = post_for(answer, self.app.phrases, reaches_staff=True, direct=False)
        with self.app.database.writing() as session:
            record_answer(session, answer, "slack", self.thread.id)
            enqueue(session, "slack", Place(audience.value, "1"), post, answer.id)
        if audience is Audience.PUBLIC:
            self.public += [answer.to_json(), answer.trace, self.model.calls]
        return answer

    def correct(self):
        raise_recalls(self.app.database, self.app.settings)
        workflow = Workflow(self.app)
        for recall in workflow.review.recalls():
            workflow.desk.perform("correct", "an agent", id=recall.row.id)

    def seen_in_public(self):
        here = select(DeliveryRow.part).where(DeliveryRow.queue == "slack:public:1")
        with self.app.database.reading() as session:
            return repr([self.public, session.exec(here).all()]).lower()


@pytest.fixture
def model():
    server = LanguageModelServer()
    yield server
    server.close()


def test_staff_only_text_never_reaches_a_public_reply(make_app, model):
    # The model's answer is dropped as unsupported, so both its prompt and the quote are seen.
    app = make_app(llm_check="words", **model.settings("openai"))
    story = Story(app, model)
    story.put("refunds", Kind.TICKET, Audience.STAFF, index_follows=True)
    assert SECRET in story.ask("refunds", Audience.STAFF, (), as_follow_up=False).text

    @seed(2027)
    @settings(
        max_examples=20, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(steps, min_size=3, max_size=8))
    def whatever_happens(happenings):
        story = Story(app, model)
        story.put("refunds", Kind.ARTICLE, Audience.PUBLIC, index_follows=True)
        story.ask("refunds", Audience.PUBLIC, (), as_follow_up=False)
        for name, *arguments in happenings:
            getattr(story, name)(*arguments)
        for topic in TOPICS:
            story.ask(topic, Audience.PUBLIC, (), as_follow_up=False)
        story.correct()
        assert SECRET not in story.seen_in_public()

    whatever_happens()
