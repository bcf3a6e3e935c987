import gzip
import json

import pytest

from games.errors import InputError
from nlu_nlg.corpus import Row, is_our_mrl, load_corpus, split_by_author
from nlu_nlg.slots import parse_slots

LINE = {"question": "Higher?", "say": "yep", "mrl": "Affirm()", "equipment": "quarto"}
E2E = 'mr,ref\n"name[Aromi], area[city centre]","Aromi, in the centre."\n'


def write(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path):
    clean = load_corpus(write(tmp_path / "a.jsonl", json.dumps(LINE)))
    shouted = json.dumps({key.upper(): value for key, value in LINE.items()})
    table = "\ufeffQuestion,Say,MRL,Equipment\r\n\r\nHigher?,yep,Affirm(),quarto\r\n"
    assert load_corpus(write(tmp_path / "b.JSONL", f"\ufeff\r\n{shouted}\r\n\r\n")) == clean
    assert load_corpus(write(tmp_path / "c.csv", table)) == clean
    assert load_corpus(tmp_path) == clean * 3
    assert clean[0].equipment.name == "quarto"
    assert is_our_mrl(clean)


def test_a_gzipped_slot_corpus(tmp_path):
    rows = load_corpus(write(tmp_path / "e2e.csv.gz", gzip.compress(E2E.encode())))
    assert not is_our_mrl(rows)
    assert parse_slots(rows[0].mrl).pairs == (("name", "Aromi"), ("area", "city centre"))
    assert str(parse_slots("inform( name[A (b)] )")) == "inform(name[A (b)])"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", json.dumps(LINE) + '\n{"say": "n', "line 2: not valid JSON"),
        ("a.jsonl", '{"say": "no"}', "line 1: there is no 'mrl'"),
        ("a.jsonl", "[1]", "line 1: expected keys"),
        ("a.jsonl", "\n", "holds no rows"),
        ("a.jsonl", '{"say": "no", "mrl": "Negat()"}', "line 1: .* is not MRL"),
        ("a.csv", E2E + '"name[B', "line 3: not valid CSV"),
        ("a.csv", E2E + "oops,text\n", r"line 3: .* slot\[value\]"),
        ("a.csv", "say,mrl\nné,Negate()".encode("latin-1"), "line 2: not UTF-8"),
        ("a.txt", "hello", "must end in"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        is_our_mrl(load_corpus(write(tmp_path / name, data)))


def test_no_author_is_on_both_sides_of_the_split():
    rows = [Row(f"line {n}", "Affirm()", author=f"writer {n % 20}") for n in range(200)]
    train, dev = split_by_author(rows)
    assert (len(train), len(dev)) == (180, 20)
    assert not {row.author for row in train} & {row.author for row in dev}


def test_without_authors_no_wording_is_on_both_sides():
    train, dev = split_by_author([Row(f"line {n % 30}", "Affirm()") for n in range(90)])
    assert dev
    assert not {row.text for row in train} & {row.text for row in dev}
