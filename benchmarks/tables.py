"""Print Markdown tables, a row at a time."""

from collections.abc import Iterable, Sequence


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def thousands(*rates: float) -> str:
    return " / ".join(f"{each / 1000:,.0f} k" for each in rates)
