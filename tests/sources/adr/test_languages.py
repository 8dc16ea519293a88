"""Who replaces whom, in other languages than English. The record that is read is ADR-5."""

import pytest

from ledger import SourceFile
from ledger_sources.adr.formats import DecisionRecords


def read(top):
    text = f"# 5. Queue uploads\n\n{top}\n\n## Context\n\nSlow.\n\n## Decision\n\nQueue.\n"
    [draft] = DecisionRecords().parse(SourceFile.of("docs/adr/0005-queue.md", text))
    return draft.status, [f"{link.type} {int(link.id[4:])}" for link in draft.links]


@pytest.mark.parametrize(
    "top",
    [
        "Statut : Accepté (remplace l'[ADR 0002](0002-poll.md))",
        "## Statut\n\nAccepté, 2026-02-01\n\nRemplace l'[ADR-2](0002-poll.md).",
        "Statut : Accepté\nRemplace : ADR-2",
        "Estado: Aceptado — reemplaza a ADR-2",
        "Status: Aceito (substitui o ADR-2)",
        "Status: Angenommen (ersetzt ADR-2)",
        "Status: Ersetzt ADR-2",
        "Статус: Принято, заменяет ADR-2",
        "Durum: Kabul edildi, ADR-2'nin yerine geçer",
        "状态：已接受（取代 ADR-2）",
        "状态：已接受,替代了ADR-2",
        "状态：已取代 ADR-2",
        "ステータス: 承認（ADR-2 を置き換え）",
        "상태: 승인 (ADR-2를 대체)",
    ],
)
def test_the_successor_stays_in_force(top):
    assert read(top) == ("accepted", ["supersedes 2"])


@pytest.mark.parametrize(
    "top",
    [
        "Statut : Remplacé par l'ADR-9",
        "Status: Ersetzt durch ADR-9",
        "Status: Ersetzt: ADR-9",
        "Estado: Reemplazado por ADR-9",
        "Status: Aceito\nSubstituído por: ADR-9",
        "Durum: ADR-9 ile değiştirildi",
        "状态：已被 ADR-9 取代",
        "状态：已由ADR-9替代",
        "상태: ADR-9로 대체됨",
    ],
)
def test_the_replaced_record_names_its_successor(top):
    assert read(top) == ("superseded", ["superseded-by 9"])


@pytest.mark.parametrize(
    "top", ["状态：已被取代，见 ADR-9", "状态：已取代（ADR-9）", "상태: 대체됨"]
)
def test_a_replaced_record_never_replaces_another(top):
    status, links = read(top)

    assert (status, [each for each in links if each.startswith("supersedes")]) == ("superseded", [])


@pytest.mark.parametrize(
    "top",
    [
        "状态：已接受（取代 ADR-2 的缓存部分）",
        "状态：已接受（部分取代 ADR-2）",
        "Status: Aceito (substitui o item 4 do ADR-2)",
        "Status: Angenommen (ersetzt ADR-2 für den Export)",
        "Statut : Accepté. Remplace l'ADR-2 pour les factures.",
        "ステータス: 承認（ADR-2 の一部を置き換え）",
    ],
)
def test_a_limited_replacement_leaves_both_in_force(top):
    assert read(top) == ("accepted", ["partly-supersedes 2"])


def test_several_records_can_be_replaced():
    top = "Statut : Accepté. Remplace l'ADR-1, l'ADR-2 et l'ADR-3."

    assert read(top) == ("accepted", ["supersedes 1", "supersedes 2", "supersedes 3"])


@pytest.mark.parametrize(
    "top",
    [
        "状态：已接受（取代 2025 年的脚本）",
        "Status: Aceito (substitui o script antigo)",
        "Status: Accepted (Sunset = the new till)",
        "Status: Accepted, sunset: 2031-01-01",
    ],
)
def test_a_remark_on_something_else_changes_nothing(top):
    assert read(top) == ("accepted", [])
