"""One notebook for a whole class, which holds each student's part sealed with their id."""

import hmac
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd

from islands_glm.exercises import markers, sealing
from islands_glm.exercises.cells import Cell, shared_cells
from islands_glm.exercises.literals import literal
from islands_glm.exercises.source import Exercise
from islands_glm.exercises.versions import load, make_version
from islands_glm.messages import quote

from .folder import Assignment, Student
from .handouts import notebook, opening, parcel
from .initials import initials

SHARED = "handouts/shared.ipynb"
MOST_MEGABYTES = 15  # it comes back with plots in it, and a submission may have 25


def shared_notebook(
    assignment: Assignment, exercises: list[Exercise], secret: str, parcels: list[dict]
) -> str:
    """The notebook's text. `parcels` holds each student's part, in the roster's order."""
    # An imaginary student lends the wording, which the others then need not repeat.
    versions = [make_version(exercise, secret) for exercise in exercises]
    like = parcel("", versions, assignment.is_practice)
    tables = _pool_tables([like, *parcels])
    class_key = hmac.digest(secret.encode(), b"\0class", "sha256")[:16]
    lines = [sealing.seal([like, tables], class_key)]
    with ThreadPoolExecutor() as pool:  # scrypt lets other threads run
        greetings = initials(assignment.students)
        keys = pool.map(partial(sealing.key_for, salt=assignment.salt), greetings)
        for key, own, greeting in zip(keys, parcels, greetings.values(), strict=True):
            own["initials"] = greeting
            lines.append(f"{sealing.seal(class_key.hex(), key)}.{sealing.seal(own, key, like)}")
    sealed = "\n".join(sorted(lines))  # so that their order is not the roster's
    if len(sealed) > MOST_MEGABYTES * 10**6:
        raise ValueError(
            f"The shared notebook would be {len(sealed) / 10**6:.0f} MB, and the limit is "
            f"{MOST_MEGABYTES}. Set fewer exercises, or assign each section of the class apart."
        )
    store = Cell("data", markers.SEALED.format(assignment.salt, sealed))
    top = [*opening(assignment, markers.SHARED, "shared", store), Cell("work", markers.ID_CELL)]
    return notebook(top, {v.exercise.id: shared_cells(v, n) for n, v in enumerate(versions, 1)})


def check_ids(students: list[Student]) -> None:
    """Refuse two ids that would open the same handout."""
    seen: dict[str, str] = {}
    for student in students:
        if (other := seen.setdefault(sealing.plain_id(student.id), student.id)) != student.id:
            raise ValueError(
                f"The ids {quote(other)} and {quote(student.id)} differ only in spaces or letter "
                "case, which a shared notebook ignores. Choose another column with --id-column."
            )


def _pool_tables(parcels: list[dict]) -> dict[str, dict[str, str]]:
    """Store once the rows that students share, and leave row numbers in their parcels."""
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for exercise, data in parcels[0]["data"].items():
        for name in data:
            sources = [each["data"][exercise].get(name, "") for each in parcels]
            if not all(s.startswith("pd.DataFrame(") and s.endswith("})") for s in sources):
                continue
            # Simulated rows seldom repeat, which a few students' tables are enough to show.
            for some in (sources[:12], sources):
                own = [load({name: source})[name] for source in some]
                rows = pd.concat(own, ignore_index=True)
                repeats = rows.duplicated()
                if repeats.mean() < 0.3 or not all(t.dtypes.equals(rows.dtypes) for t in own):
                    break
            else:
                tables[exercise][name] = literal(rows[~repeats])
                groups = rows.groupby(list(rows), sort=False, dropna=False, observed=True)
                numbers = iter(pd.factorize(groups.ngroup())[0].tolist())
                for each, table in zip(parcels, own, strict=True):
                    each["data"][exercise][name] = [next(numbers) for _ in range(len(table))]
    return tables
