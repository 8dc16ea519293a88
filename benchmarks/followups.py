"""How often the rules for plain statements of an obligation are right, on a labelled sample.

    python -m benchmarks.followups JOURNALS_FOLDER

The labels in followups.tsv are model-labelled, and name each sentence only by its hash.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from ledger.model.sources import SourceFile
from ledger.text.headlines import fingerprint
from ledger.text.markdown import outline
from ledger.text.sentences import sentences
from ledger_sources.prose.obligations import has_cue, judge
from ledger_sources.prose.statements import statements

LABELS = Path(__file__).with_suffix(".tsv")
VERDICTS = ("open", "candidate", "neither")


def cued_sentences(folder: Path) -> dict[str, str]:
    """Each distinct sentence that holds a cue word, by its hash."""
    found = {}
    for path in sorted(folder.rglob("*.md")):
        document = outline(SourceFile.of(path.name, path.read_bytes()).text)
        for paragraph in document.paragraphs:
            for statement in statements(paragraph):
                for sentence in filter(has_cue, sentences(statement.text)):
                    found[fingerprint(sentence)[:12]] = sentence
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the rules that find obligations.")
    parser.add_argument("folder", type=Path)
    population = cued_sentences(parser.parse_args().folder)
    verdicts = {name: judge(sentence) or "neither" for name, sentence in population.items()}
    with LABELS.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    print("All sentences with a cue word:", dict(Counter(verdicts.values())))
    # The rules are tuned only on the sentences whose hash is even.
    held_out = Counter(verdict for name, verdict in verdicts.items() if int(name, 16) % 2)
    print("The half that was set aside:", dict(held_out))
    for sample in dict.fromkeys(row["sample"] for row in rows):
        labels = {row["hash"]: row["owed"] == "yes" for row in rows if row["sample"] == sample}
        print(f"{sample}: {len(labels)} labels, {len(labels.keys() - verdicts.keys())} not found")
        for verdict in VERDICTS:
            owed = [label for name, label in labels.items() if verdicts.get(name) == verdict]
            print(f"  {verdict:<10} really owed: {sum(owed)} of {len(owed)}")


if __name__ == "__main__":
    main()
