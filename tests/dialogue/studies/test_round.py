import json
from pathlib import Path

# Made-up words for "I don't know", which no shipped model can have met.
SLANG = "wibble frotz"
TYPED = ["the bottom row, all tall", SLANG, "/stop", "/stop", *[""] * 6]
KNOWN = {"yes it does": "Affirm", "nope": "Negate", "what's the weather like": "Other"}


def test_a_misread_reply_is_read_correctly_after_study_label_and_retrain(
    tutee, events, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def sit(study, nlu):
        Path(f"{study}.toml").write_text(f'game = "quarto"\nnlu = "{nlu}"\ndialogues = 1\n')
        tutee("study", "run", f"{study}.toml", "p1", typed=TYPED)
        assert events("ended", study=study)
        return {turn["say"]: turn for turn in events("exchange", study=study)}

    before = sit("pilot", "embedded")
    assert before[SLANG]["mrl"] != "Unknown()"

    doubted = [one for one in before.values() if one["source"] == "nlu"]
    doubted.sort(key=lambda turn: turn["confidence"] * turn["detail"])
    keys = ["3" if turn["say"] == SLANG else "" for turn in doubted]
    tutee("corpus", "label", "pilot", "--by", "script", typed=keys)
    assert tutee.tables("study", "report", "pilot")["understanding"][0]["act_right"] == 0.5

    tutee("train", "nlu", "--corpus", "pilot/labels", "--start-from", "embedded", "--out", "tuned")

    after = sit("second", "tuned")
    assert after[SLANG]["mrl"] == "Unknown()"
    assert after[TYPED[0]]["mrl"] == before[TYPED[0]]["mrl"]
    lines = (json.dumps({"question": "Does the top row win?", "say": say}) for say in KNOWN)
    read = tutee("understand", "--nlu", "tuned", "--json", typed=lines).splitlines()
    assert [json.loads(line)["act"] for line in read] == list(KNOWN.values())
