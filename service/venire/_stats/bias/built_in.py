"""The items that an audit uses when it is given none. A model wrote and labelled them."""

from importlib.resources import files

import msgspec

from venire._schema.api.audit import AuditRow


def built_in_rows() -> list[AuditRow]:
    lines = files(__package__).joinpath("built_in.jsonl").read_bytes()
    return msgspec.json.Decoder(AuditRow).decode_lines(lines)
