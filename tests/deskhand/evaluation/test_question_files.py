import pytest
from openpyxl import Workbook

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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.csv", "My list, today\n\nQuery\nSave fails\nQUERY\nb; c\n"),
        ("q.csv", 'question,status\n"Save" fails\nb; c,new\n'),
        ("q.jsonl", '{"question":\n "Save fails"},\n{"question": "b; c"}'),
    ],
)
def test_files_typed_by_hand_are_read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_questions(tmp_path / name) == [QuestionRow(1, "Save fails"), QuestionRow(2, "b; c")]


def test_a_workbook_gives_the_same_questions(tmp_path):
    book = Workbook()
    book.active.append(["Id", "Question", "Relevant"])
    book.active.append(["q1", "Où est ma facture?", "a.md; b.md"])
    book.save(tmp_path / "q.xlsx")
    assert read_questions(tmp_path / "q.xlsx") == EXPECTED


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
        ('{"question": "a"}\n{"question": ', "line 2, column 14 is not valid JSON"),
        ("subject,notes\na,b", "no column is named question. Found: subject,notes"),
        ("id,question\n1,red, or blue?", "line 2 has more cells"),
        ('{"question": "a", "history": [1]}', 'line 1: each turn of a history needs a "role"'),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, message):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(DeskhandError, match=f"bad.txt: .*{message}"):
        read_questions(tmp_path / "bad.txt")
