import gzip
import json

import pytest
from datasets import Dataset, DatasetDict

from games.errors import InputError
from nlu_nlg.corpus import Row, is_our_mrl, load_corpus, own_dev_rows, split_by_author
from nlu_nlg.slots import parse_slots

SPLITS = ("train", "dev", "test")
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
    for name, delimiter in (("d.csv", ";"), ("e.csv", "\t"), ("f.tsv", "\t")):
        assert load_corpus(write(tmp_path / name, table.replace(",", delimiter))) == clean
    assert load_corpus(write(tmp_path / "g.json", json.dumps([LINE], indent=2))) == clean
    write(tmp_path / "._a.jsonl", b"\0\5\26\7\xff")  # macOS leaves these in a zip
    assert load_corpus(tmp_path) == clean * 7
    assert clean[0].equipment.name == "quarto"
    assert is_our_mrl(clean)


def test_an_accent_is_the_same_however_it_is_stored(tmp_path):
    rows = load_corpus(write(tmp_path / "a.csv", "say,mrl\nne\u0301,Negate()\nn\u00e9,Negate()"))
    assert rows[0] == rows[1]


def test_each_split_of_a_folder_is_kept_apart(tmp_path):
    names = ["trainset", "validation-0", "test/0", "id-dev", "testimony"]
    (tmp_path / "test").mkdir()
    for name in names:
        write(tmp_path / f"{name}.jsonl", json.dumps(LINE | {"say": name}))
    said = {part: {row.text for row in load_corpus(tmp_path, part)} for part in SPLITS}
    assert said == {"train": {names[0], *names[3:]}, "dev": {names[1]}, "test": {names[2]}}
    held = write(tmp_path / "a.jsonl", json.dumps(LINE | {"split": "Test"}))
    assert load_corpus(held, "dev")
    with pytest.raises(InputError, match="not for training"):
        load_corpus(held, "train")
    spare = write(tmp_path / "b.jsonl", json.dumps(LINE | {"split": "dev"}))
    assert load_corpus(spare, "train")
    assert not own_dev_rows(spare)


def test_a_file_that_is_held_out_by_a_chance_name_is_named(tmp_path, caplog):
    for name in ("train", "val", "pilot-test"):
        write(tmp_path / f"{name}.jsonl", json.dumps(LINE))
    assert len(load_corpus(tmp_path, "train")) == len(own_dev_rows(tmp_path)) == 1
    assert not caplog.text
    write(tmp_path / "latest.jsonl", json.dumps(LINE))
    assert len(load_corpus(tmp_path, "train")) == 2
    assert "pilot-test.jsonl" in caplog.text


def test_folders_that_datasets_wrote(tmp_path):
    whole = DatasetDict({part: Dataset.from_list([LINE | {"say": part}]) for part in SPLITS})
    whole.save_to_disk(str(tmp_path / "saved"))
    for part, rows in whole.items():
        rows.to_parquet(tmp_path / "clone" / "data" / f"{part}-00000-of-00001.parquet")
    write(tmp_path / "clone" / "dataset_infos.json", '{\n"default": {}}')
    for folder in ("saved", "clone"):
        assert [load_corpus(tmp_path / folder, part)[0].text for part in SPLITS] == list(SPLITS)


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
        ("a.parquet", "PAR1", "cut short"),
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
