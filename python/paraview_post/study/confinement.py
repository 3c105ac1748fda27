"""Has Linux refuse all writing outside some folders, also by ParaView's writers and by other programs."""

import ctypes
import os
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF, NO_NEW_PRIVILEGES = 444, 445, 446, 38
WRITE, REMOVE, MAKE = 1 << 1, 0b11 << 4, 0b1111111 << 6
# By the version of Landlock, the rights that it added: to move between folders, and to truncate.
LATER_RIGHTS = {2: 1 << 13, 3: 1 << 14}


def confine_to(folders: list[str], may_delete: bool) -> None:
    """It does nothing without Landlock, which came with Linux 5.13."""
    if sys.platform != "linux":
        return
    library = ctypes.CDLL(None, use_errno=True)
    if (version := library.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)) < 1:
        return

    def checked(result: int) -> int:
        if result < 0:
            raise OSError(ctypes.get_errno(), "a case could not be confined to its folder")
        return result

    rights = (
        WRITE | MAKE | REMOVE * (not may_delete) | sum(new for since, new in LATER_RIGHTS.items() if since <= version)
    )
    rules = checked(library.syscall(CREATE_RULESET, struct.pack("=Q", rights), ctypes.c_size_t(8), 0))
    for folder in filter(os.path.isdir, folders):
        handle = os.open(folder, os.O_PATH)
        checked(library.syscall(ADD_RULE, rules, 1, struct.pack("=Qi", rights, handle), 0))
        os.close(handle)
    checked(library.prctl(NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    checked(library.syscall(RESTRICT_SELF, rules, 0))
    os.close(rules)
