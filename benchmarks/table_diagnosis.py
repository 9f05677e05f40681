"""Times the diagnosis of each main cause on a big table, beside the time that it takes to load the table.

    python benchmarks/table_diagnosis.py [--rows 100000]

Loading is reading the CSV and filling SQLite. Each measurement runs in a fresh process, so that nothing is cached,
and counts CPU time. The exit status is 1 if a diagnosis is wrong or takes more than three times as long as loading.
"""

import argparse
import csv
import random
import statistics
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

from tracetui.model import TableSettings
from tracetui.tables.diagnose.diagnosis import diagnose
from tracetui.tables.load.source import open_source
from tracetui.tables.replay.recorded import Recorded
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.suvvy_settings import Platform

MOST_TIMES_LOADING = 3
REPEATS = 3
CITIES = ("Москва, РФ", "Казань, РФ", "Минск, Беларусь", "Алматы, Казахстан", "Тверь, РФ")
SYLLABLES = ("ка", "ро", "ми", "ле", "ту", "на", "со", "ве", "ды", "пе", "лю", "го")
WANTED = ("590FV", "Щербаков Ярослав", "Урюпинск, РФ", "18.03.2019", "77", "Отозван ")
QUERIES = (
    ("sql-case", "client = 'щербаков ярослав'"),
    ("sql-partial", "client = 'Щербаков'"),
    ("sql-whitespace", "status = 'Отозван'"),
    ("sql-typo", "number = '5590FV'"),
    ("sql-typo", "client LIKE '%Щирбаков%'"),
    ("sql-date-format", "date = '2019-03-18'"),
    ("sql-text-number", "amount > 99990 AND amount < 100000"),
    ("sql-wrong-column", "client = 'Урюпинск, РФ'"),
    ("sql-absent", "client = 'Джон Смит'"),
    ("sql-conflict", "client LIKE '%Щербаков%' AND city LIKE '%Минск%'"),
    ("sql-unknown-column", "customer = 'Щербаков Ярослав'"),
    ("sql-syntax", "client = 'Щербаков Ярослав"),
    ("sql-empty", "amount > 1000000"),
    ("sql-case", "number = '590fv' AND client = 'Щирбаков' AND date = '2019-03-18'"),
)


def write_table(path: Path, rows: int) -> None:
    rng = random.Random(1)

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=4)).title()

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("number", "client", "city", "date", "amount", "status"))
        for index in range(rows - 1):
            date = f"{rng.randint(1, 28):02}.{rng.randint(1, 12):02}.{rng.randint(2020, 2025)}"
            status = rng.choice(("Оплачен", "Отменён"))
            writer.writerow(
                (f"KZ-{index}", f"{word()} {word()}", rng.choice(CITIES), date, rng.randint(1, 99999), status)
            )
        writer.writerow(WANTED)


def measure(path: Path, condition: str) -> tuple[float, float, str]:
    settings = TableSettings(file=path)
    start = time.process_time()
    Replay(open_source(settings), settings, Platform.LIKE_SUVVY)
    loaded = time.process_time()
    sql = f"SELECT * FROM data WHERE {condition}"
    diagnosis = diagnose(settings, Platform.LIKE_SUVVY, sql, Recorded(kind="rows"))
    return loaded - start, time.process_time() - loaded, diagnosis.findings[0].rule


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    has_failed = False
    with tempfile.TemporaryDirectory() as folder, get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        path = Path(folder, "invoices.csv")
        write_table(path, rows)
        print(f"{'cause':20} {'load':>7} {'diagnosis':>9} {'ratio':>6}  condition")
        for expected, condition in QUERIES:
            loads, diagnoses, rules = zip(
                *(pool.apply(measure, (path, condition)) for _ in range(REPEATS)), strict=True
            )
            load, diagnosis = statistics.median(loads), statistics.median(diagnoses)
            is_bad = rules[0] != expected or diagnosis > MOST_TIMES_LOADING * load
            has_failed |= is_bad
            times = f"{load:6.2f}s {diagnosis:8.2f}s {diagnosis / load:6.2f}"
            print(f"{rules[0]:20} {times}  {condition}{'  FAILED' * is_bad}")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
