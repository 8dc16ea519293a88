"""The `semantic` extra, with a real model from Hugging Face."""

import shutil

import pytest
from huggingface_hub import snapshot_download

MODEL = "Xenova/all-MiniLM-L6-v2"
VARIABLE = "LEDGER_SEMANTIC_MODEL"


@pytest.fixture(scope="module")
def model(request):
    cache = request.config.cache.mkdir("models")
    files = ["tokenizer.json", "onnx/model.onnx"]
    return snapshot_download(MODEL, allow_patterns=files, cache_dir=cache)


@pytest.fixture
def stocked(project):
    with project.open() as ledger:
        ledger.add("task", "The automobile will not start", id="t-1")
        ledger.add("task", "Bake bread on Sunday", id="t-2")
        ledger.add("lesson", "Water the tomatoes early", id="t-3")
    return project


def test_a_record_is_found_by_its_meaning(stocked, model, monkeypatch):
    with stocked.open() as ledger:
        assert ledger.recall("car engine trouble").hits == []
    monkeypatch.setenv(VARIABLE, model)

    with stocked.open() as ledger:
        found = ledger.recall("car engine trouble")
        ledger.add("task", "Book a physician", id="t-4")

        assert (found.hits[0].id, found.hits[0].why) == ("t-1", "close in meaning")
        assert found.degraded == []
        assert ledger.recall("see a doctor").hits[0].id == "t-4"
        assert ledger.recall("car engine trouble", kind="lesson").hits == []
        assert ledger.recall("bread").hits[0].id == "t-2"


def test_vectors_go_with_the_index_and_come_back(stocked, model, monkeypatch):
    monkeypatch.setenv(VARIABLE, model)
    index = stocked.store / "index"
    with stocked.open() as ledger:
        ledger.recall("car")
        (vectors,) = index.glob(".vectors-*")
        vectors.write_bytes(b"scrambled" * 1000)
        assert "words only" in ledger.recall("bread").degraded[0]

        ledger.rebuild()
        assert not vectors.exists()
        assert ledger.recall("car").hits[0].id == "t-1"
        shutil.rmtree(index)
        assert ledger.recall("car").hits[0].id == "t-1"


@pytest.mark.parametrize("files", [None, [], ["tokenizer.json", "model.onnx"]])
def test_without_its_model_recall_falls_back_and_says_so(stocked, tmp_path, monkeypatch, files):
    folder = tmp_path / "model"
    if files is not None:
        folder.mkdir()
        for name in files:
            (folder / name).write_text("not a model")
    monkeypatch.setenv(VARIABLE, str(folder))

    with stocked.open() as ledger:
        found = ledger.recall("bread")
        plan = ledger.check("Bake more bread on Sunday.")
        prompt = ledger.check("Bake more bread on Sunday.", "prompt")

    assert [hit.id for hit in found.hits] == ["t-2"]
    assert "words only" in found.degraded[0]
    assert str(folder) in found.degraded[0]
    assert (plan.degraded, prompt.degraded) == (found.degraded, [])


@pytest.mark.parametrize("point", ["plan", "dispatch"])
def test_a_plan_in_other_words_is_matched_by_meaning(stocked, model, monkeypatch, point):
    plan = "Let customers pay by credit card at checkout."
    with stocked.open() as ledger:
        ledger.add("decision", "Buyers settle purchases by bank transfer only", id="DR-1")
        assert ledger.check(plan, point).recalled == []
    monkeypatch.setenv(VARIABLE, model)

    with stocked.open() as ledger:
        verdict = ledger.check(plan, point, seconds=300)

        assert [(hit.id, hit.why) for hit in verdict.recalled] == [("DR-1", "close in meaning")]
        assert ledger.check("Repaint the landing page.", point, seconds=300).recalled == []
