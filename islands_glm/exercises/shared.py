"""What a student calls in a notebook that the whole class shares."""

from typing import Any

from IPython.display import Markdown, display

from ..messages import quote
from . import sealing
from .answers import Handout
from .markers import OPENED
from .versions import load


class SharedHandout:
    """Every student's handout, each sealed with their id.

    Parameters
    ----------
    salt : str
        Says which assignment this is.
    sealed : str
        A line for each student, and one for what they have in common.
    """

    def __init__(self, salt: str, sealed: str) -> None:
        self.salt = salt
        self.lines = {line[: sealing.TAG]: line for line in sealed.split()}
        self.current: OwnHandout | None = None

    def open(self, student_id: str) -> "OwnHandout":
        """The handout of the student with this id."""
        if not isinstance(student_id, str) or not student_id.strip():
            raise ValueError("Type your student id between the quotation marks, and run this cell.")
        key = sealing.key_for(student_id, self.salt)
        if sealing.tag(key) not in self.lines:
            raise ValueError(
                f"There is no handout for {quote(student_id)}. Check each character, and any "
                "zeros at the start. If you joined late, ask for the latest notebook."
            )
        for_class, _, own = self.lines[sealing.tag(key)].partition(".")
        class_key = bytes.fromhex(sealing.unseal(for_class, key))
        like, tables = sealing.unseal(self.lines.get(sealing.tag(class_key), ""), class_key)
        parcel = sealing.unseal(own, key, like)
        if not self.current or self.current.stamp != parcel["stamp"]:
            self.current = OwnHandout(parcel, tables)
        who = filter(None, [parcel.get("initials"), f"student {student_id.strip()}"])
        print(OPENED.format(", ".join(who), parcel["stamp"]))
        return self.current


class OwnHandout(Handout):
    """One student's questions and data, from a shared notebook."""

    def __init__(self, parcel: dict, tables: dict[str, dict[str, str]]) -> None:
        super().__init__(parcel["stamp"], parcel["forms"], parcel["keys"])
        self.parcel, self.tables = parcel, tables
        self.asked: set[str] = set()

    def ask(self, exercise: str) -> None:
        """Show an exercise's questions."""
        display(Markdown(self.parcel["questions"][exercise]))
        self.asked.add(exercise)

    def data(self, exercise: str, name: str) -> Any:
        """A fresh copy of one of an exercise's tables, arrays or values."""
        own = self.parcel["data"][exercise][name]
        if isinstance(own, str):
            return load({name: own})[name]
        return load(self.tables[exercise])[name].iloc[own].reset_index(drop=True)

    def answer(self, exercise: str, /, **answers: Any) -> None:
        """Record answers, unless they may have been worked out under an id typed earlier."""
        if exercise in self.forms and exercise not in self.asked:
            raise ValueError("Run this exercise's first cell for your own data, then your working.")
        super().answer(exercise, **answers)
