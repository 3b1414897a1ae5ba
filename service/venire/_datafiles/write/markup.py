"""XML and HTML are built as trees, so no text is ever taken for markup."""

from xml.etree.ElementTree import Element

from venire._datafiles.write.text import visible


def element(tag: str, /, *children: Element | str | None, **attributes: object) -> Element:
    """In attribute names, `_` stands for `-`, and a trailing one is dropped, as in `class_`."""
    built = Element(tag)
    for name, value in attributes.items():
        built.set(name.rstrip("_").replace("_", "-"), visible(str(value)))
    for child in children:
        if isinstance(child, Element):
            built.append(child)
        elif child and len(built):
            built[-1].tail = (built[-1].tail or "") + visible(child)
        elif child:
            built.text = (built.text or "") + visible(child)
    return built
