import pytest

from bot.answers import Turn
from deskhand.evaluation.question_files import QuestionRow, read_questions
from storage.errors import DeskhandError

EXPECTED = [QuestionRow("q1", "Où est ma facture?", relevant=("a.md", "b.md"))]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('{"id": "q1", "question": "Où est ma facture?", "relevant": ["a.md", "b.md"]}\n', "utf-8"),
        ('[{"ID": "q1", "Question": "Où est ma facture?", "Relevant": "a.md;b.md"}]', "utf-8-sig"),
        ("id,question,relevant\r\nq1,Où est ma facture?,a.md;b.md\r\n\r\n", "cp1252"),
        ('My questions\n\nId;Question;Relevant\nq1;Où est ma facture?;"a.md; b.md"\n', "utf-8"),
        ("id\tquestion\trelevant\nq1\tOù est ma facture?\ta.md, b.md\n", "utf-16"),
    ],
)
def test_files_as_people_save_them_give_the_same_questions(tmp_path, text, encoding):
    (tmp_path / "questions").write_bytes(text.encode(encoding))
    assert read_questions(tmp_path / "questions") == EXPECTED


def test_no_label_differs_from_an_empty_one(tmp_path):
    (tmp_path / "q").write_text(
        '{"question": "a", "history": [{"role": "user", "text": "b"}]}\n'
        '{"question": "c", "relevant": []}'
    )
    assert read_questions(tmp_path / "q") == [
        QuestionRow(1, "a", (Turn("user", "b"),), relevant=None),
        QuestionRow(2, "c", relevant=()),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no question"),
        ('{"question": "a"}\n{"question": ', "line 2 is not JSON"),
        ("subject,notes\na,b", "no column is named question. Found: subject,notes"),
        ("id,question\n1,red, or blue?", "line 2 has more cells"),
        ('{"question": "a", "history": [1]}', 'line 1: each turn of a history needs a "role"'),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(DeskhandError, match=f"bad.txt: .*{message}"):
        read_questions(tmp_path / "bad.txt")
