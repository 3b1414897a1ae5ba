"""An item as plain texts, for judges that read no prompt."""

from msgspec import Struct

from venire._panel.item.item import Item
from venire._panel.item.passages import Passage
from venire._schema.api.ballots import Order


class Texts(Struct, frozen=True, kw_only=True):
    input: str
    outputs: tuple[str, ...]
    references: tuple[str, ...]  # any one of them is right
    context: tuple[str, ...]
    persona: str


def texts_of(item: Item, order: Order | None = None) -> Texts:
    given = item.sent.reference
    is_list = item.reference and isinstance(given, list) and all(isinstance(g, str) for g in given)
    references = given if is_list else [_plain(item.reference)]
    return Texts(
        input=_plain(item.input),
        outputs=tuple(map(_plain, item.outputs[:: -1 if order == "ba" else 1])),
        references=tuple(each for each in references if each.strip()),
        context=item.context,
        persona=_plain(item.persona),
    )


def _plain(passage: Passage) -> str:
    return "\n".join(turn.text for turn in passage)
