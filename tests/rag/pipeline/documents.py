def clauses(count, edited=None):
    """A manual of numbered clauses, each with words of its own."""
    return "\n\n".join(
        f"## 1.{n} Store {n}\n\nThe keeper of store {n} counts its "
        + ("zeppelins every fortnight." if n == edited else f"widget{n} stock every {n + 2} days.")
        for n in range(1, count + 1)
    )


RULES = """\
# Hangar rules

## 1 Records

### 1.1 Keeping records

The organisation shall keep:

(a) a record of each inspection, which names the aircraft, the inspector, the date and all that was found, {filler}

(b) a record of each repair, as Section 2.1 describes, which names the parts used and the data followed, {filler}

## 2 Repairs

### 2.1 Approval

A repair is approved by the chief engineer before work begins.
""".format(filler="and " + "every further detail that a later reader of the record may need, " * 9 + "in ink.")
