"""The rows that `make gpu-test` prints."""

from typing import NamedTuple


class Outcome(NamedTuple):
    name: str
    agrees: bool
    times: tuple = ()  # in microseconds


def heading(title, *columns):
    print(f"\n{title:32}{''.join(f'{column:>12}' for column in columns)}  results")


def row(title, outcomes):
    """Prints one row, with the times added up, and returns whether all agree."""
    assert outcomes, title
    wrong = [outcome.name for outcome in outcomes if not outcome.agrees]
    times = "".join(f"{sum(column):12.1f}" for column in zip(*(outcome.times for outcome in outcomes)))
    print(f"{title:32}{times}  {'DIFFERENT: ' + ', '.join(wrong) if wrong else 'same'}", flush=True)
    return not wrong
