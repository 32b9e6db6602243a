"""Choose the column for each role: the one that the user picked, or the only one that its header can mean."""

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder, count_filled, quoted
from lexcurate.sources.tables.roles import IDS, LIST, LOG, TYPE, Role, ends_in_id, simplify_name
from lexcurate.sources.tables.samples import Sample, is_number

ColumnIndices = dict[str, int]
"""The index of each role's column, from 0, by the role's name."""
Rows = list[list[str]]
"""The cells of a table's first rows of data."""

SYNONYM_ROWS_ADVICE = "If each row is an entry and its synonyms, pass --read-lists-as synonym-rows."


def columns_by_name(finder: ColumnFinder, column_names: list[str], rows: Rows) -> ColumnIndices:
    """Return each role's column, in a table whose columns have names."""
    columns = _type_column(finder, column_names)
    for role in finder.kind.roles:
        picked = finder.picked(role)
        if role is TYPE or (picked == LEAVE_OUT and not role.required):
            continue

        if role is finder.kind.main_role and not picked and not finder.kind.has_customary_order:
            index = _find_text_column(finder, column_names, rows, columns)
        else:
            index = _find_named_column(finder, role, column_names, rows, columns)

        if index is not None:
            columns[role.name] = index
        elif picked:
            raise finder.unclear(role, column_names, f"has no column {picked!r}")
        elif role.required and len(column_names) == 1 and not columns:
            columns[role.name] = 0
        elif role.required:
            raise finder.unclear(role, column_names, f"has no obvious {role.name} column")
    _refuse_entries_as_types(finder, columns, column_names)
    return columns


def columns_by_order(finder: ColumnFinder, rows: Rows, report: ReadReport) -> ColumnIndices:
    """Return each role's column, in a table with no header."""
    kind = finder.kind
    cells = max(rows, key=count_filled)
    columns = _type_column(finder, cells) if isinstance(finder.picked(TYPE), int) else {}
    for usual_index, role in enumerate(kind.roles):
        picked = finder.picked(role)
        if role is TYPE or (picked == LEAVE_OUT and not role.required):
            continue

        if isinstance(picked, int) and picked <= len(cells):
            columns[role.name] = picked - 1
        elif picked:
            raise finder.unclear(role, cells, f"has no column {picked!r}")
        elif (role.required or kind.has_customary_order) and usual_index not in columns.values():
            columns[role.name] = usual_index
        elif role.required:
            raise finder.unclear(role, cells, f"has no obvious {role.name} column")

    _refuse_entries_as_types(finder, columns, cells)
    if kind.has_customary_order or finder.options.no_header:
        return columns
    if _is_text_and_amount(finder, rows, columns):
        return _with_amounts(finder, columns, report)
    if count_filled(cells) > 1 or not cells[0].strip():
        problem = "has no header that is known"
        if kind is LIST and len(set(map(count_filled, rows))) > 1:
            problem += f". {SYNONYM_ROWS_ADVICE.removesuffix('.')}"
        raise finder.unclear(kind.main_role, rows[0] if count_filled(rows[0]) > 1 else cells, problem)
    _check_first_entry(finder, rows[0][0], report)
    return columns


def id_column(finder: ColumnFinder, column_names: list[str]) -> int | None:
    """Return the column of ids, in a file whose format says where the entries are."""
    if finder.picked(IDS) == LEAVE_OUT:
        return None
    return _find_named_column(finder, IDS, column_names, [], {})


def refuse_numbers_alone(finder: ColumnFinder, rows: Rows) -> None:
    """Raise an error if the only column is of counts or weights. The first row is the header, if there is one."""
    main_role, number_role = finder.kind.roles[:2]
    if finder.kind.has_customary_order or finder.options.no_header or finder.picked(main_role):
        return
    if any(count_filled(cells) > 1 for cells in rows):
        return

    name, *values = ["".join(cells).strip() for cells in rows]
    is_named_for_numbers = any(simplify_name(name) in names for names in finder.names_for(number_role))
    is_named_for_numbers &= not finder.is_header([name])
    if is_named_for_numbers and (not values or Sample(values).has_numbers):
        problem = f"has only the column {name!r}, and no {main_role.name} column."
        raise error_at(finder.path, None, f"{problem} Add one, with the header {main_role.name}.")


def _find_text_column(finder: ColumnFinder, column_names: list[str], rows: Rows, taken: ColumnIndices) -> int | None:
    """Return the column of entries or utterances, or raise an error if two could be meant."""
    role = finder.kind.main_role
    free = {index: name for index, name in enumerate(column_names) if index not in taken.values()}
    samples = {index: Sample.of(rows, index) for index in free}
    with_words = [index for index in free if samples[index].has_words]

    groups = [[index for index in free if simplify_name(free[index]) in names] for names in finder.names_for(role)]
    # `Product Name` counts only as the first column of words, since `brand_name` may come after `product`.
    by_last_word = [index for index in with_words if role.ends_in_last_word(free[index])]
    if by_last_word and (len(by_last_word) > 1 or by_last_word == with_words[:1]):
        groups.append(by_last_word)
    if with_words:  # Where a result of SPARQL has `city` and `cityLabel`, the first holds the ids.
        groups = [[index for index in group if not samples[index].has_urls] for group in groups]
    groups = [group for group in groups if group]
    if not groups:
        return None

    candidates = [index for index in groups[0] if index in with_words]
    if not candidates:
        rivals = [index for group in groups[1:] for index in group if index in with_words]
        # A column that is only named like the file may hold its ids, beside names under a header that is not known.
        if simplify_name(free[groups[0][0]]) in finder.list_names:
            rivals += with_words
        is_surest = simplify_name(free[groups[0][0]]) in finder.names_for(role)[0] and finder.kind is LIST
        candidates = groups[0][:1] if is_surest else [groups[0][0], *rivals[:1]]
    # A header that is merely repeated leaves no choice between names.
    if len({simplify_name(free[index]) for index in candidates}) == 1:
        return candidates[0]

    readings = " or ".join(_describe_column(free[index], samples[index]) for index in dict.fromkeys(candidates))
    raise finder.unclear(role, column_names, f"could have its {role.name} column in {readings}")


def _describe_column(name: str, sample: Sample) -> str:
    return f"{quoted(name)} ({', '.join(map(quoted, sample.cells[:2])) or 'empty'})"


def _find_named_column(
    finder: ColumnFinder, role: Role, column_names: list[str], rows: Rows, taken: ColumnIndices
) -> int | None:
    picked = finder.picked(role)
    if isinstance(picked, int):
        return picked - 1 if picked <= len(column_names) else None

    # A name may well be its own id, if the user says so. Entries that are picked as types too are refused later.
    may_share = picked and (role is IDS or role is LIST.main_role)
    free = {index: name for index, name in enumerate(column_names) if may_share or index not in taken.values()}
    if exact := [index for index, name in free.items() if name.strip() == picked]:
        return exact[0]

    simple_names = {index: simplify_name(name) for index, name in free.items()}
    for rank, group in enumerate(finder.names_for(role)):
        for name in group:
            for index in (index for index in free if simple_names[index] == name):
                # `users` is a count only if it holds numbers.
                if not (role.holds_numbers and rank > 0) or any(map(is_number, Sample.of(rows, index).cells)):
                    return index

    if role is IDS and not picked:
        return next((index for index, name in free.items() if ends_in_id(name)), None)
    return None


def _type_column(finder: ColumnFinder, column_names: list[str]) -> ColumnIndices:
    """Return the column of types, if there is one. It is found first, so that `type_id` is not taken for ids."""
    if finder.picked(TYPE) in (None, LEAVE_OUT) or len(column_names) == 1:
        return {}
    index = _find_named_column(finder, TYPE, column_names, [], {})
    return {} if index is None else {TYPE.name: index}


def _refuse_entries_as_types(finder: ColumnFinder, columns: ColumnIndices, cells: list[str]) -> None:
    if columns.get(TYPE.name) == columns[finder.kind.main_role.name]:
        raise finder.unclear(TYPE, cells, "cannot have its entries and their types in one column")


def _is_text_and_amount(finder: ColumnFinder, rows: Rows, columns: ColumnIndices) -> bool:
    """Return whether every row, the first included, is a text and a number, so that none of them is a header."""
    if columns[finder.kind.main_role.name] != 0 or any(cell.strip() for cells in rows for cell in cells[2:]):
        return False
    amounts = Sample.of(rows, 1)
    # In a log, a zero shows the numbers to be labels.
    are_labels = finder.kind is LOG and "0" in amounts.cells
    first_has_amount = Sample.of(rows[:1], 1).has_amounts
    return first_has_amount and amounts.has_amounts and not are_labels and not Sample.of(rows, 0).has_numbers


def _with_amounts(finder: ColumnFinder, columns: ColumnIndices, report: ReadReport) -> ColumnIndices:
    role = finder.kind.roles[1]
    if finder.picked(role) or 1 in columns.values():
        return columns
    advice = f"Pass {role.flag} 2 if that is right, or {role.flag} none if it is not."
    report.warn(f"has no header, and its second column is read as the {role.name}. {advice}")
    return columns | {role.name: 1}


def _check_first_entry(finder: ColumnFinder, cell: str, report: ReadReport) -> None:
    """Say that the first row of a list's only column is read as an entry, or raise an error if it may well not be."""
    role = finder.kind.main_role
    if finder.kind is not LIST or finder.picked(role):
        return
    advice = f"Pass --no-header lists if it is an entry, or {role.flag} {quoted(cell)} if it is a header."
    if role.ends_in_last_word(cell):
        raise unclear_at(finder.path, None, f"starts with {quoted(cell)}, which could be either. {advice}")
    report.warn(f"has no known header, so {quoted(cell)} is read as an entry. {advice}")
