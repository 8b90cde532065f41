"""The club's people: their names and keys, member codes, who may come in, and who organises.

A `Member` is anyone whom the club knows: a member proper, a guest or someone banned. Each may have
several keys, one for each computer. The functions take the club's database as their first argument.

people.py: finding, adding and naming people
    by_id, by_key, by_name   return one person, or None. `by_key` finds a retired key too
    find                     looks up typed text as a name, key or fingerprint, or raises
    all_people               lists everyone but house bots
    create                   adds a guest who has no key yet
    enrol                    returns the holder of a key, first adding them if the key is new
    keys_of, retired_keys    list one person's keys in use, and everyone's replaced keys
    checked_name, rename     tidy and check a typed name, and give it to a person
    unused_name              returns a name, with a number after it if it is taken
    name_for_comparison      returns a name without its case and Unicode variants
    likely_name              returns the known name that a mistyped one probably means
codes.py: member codes, which work once and last `CODE_DAYS` days
    invite                   issues a code for a name, and adds that person if they are new
    rekey                    retires a person's keys, and issues a code for a new one
    by_code, spend_code      return whom a code is for, and use it to make a key that member's
    code_expiry, has_joined  say when a person's unused code lapses, and if they have had a key
access.py: who may come in
    AccessPolicy             decides that, from the lobby's settings and the database
    enrol_listed             adds the members whom the settings list
    remove, ban, unban       end a membership, shut someone out, and let them back as a guest
roles.py: who organises
    appoint                  makes someone an organiser, or takes that right away
    organisers               returns the organisers' ids, and `organisers_keys` their keys in use
"""

from pitchnet_lobby.club.members.access import (
    AccessPolicy,
    ban,
    enrol_listed,
    remove,
    unban,
)
from pitchnet_lobby.club.members.codes import (
    CODE_DAYS,
    by_code,
    code_expiry,
    has_joined,
    invite,
    rekey,
    spend_code,
)
from pitchnet_lobby.club.members.people import (
    Member,
    all_people,
    by_id,
    by_key,
    by_name,
    checked_name,
    create,
    enrol,
    find,
    keys_of,
    likely_name,
    name_for_comparison,
    rename,
    retired_keys,
    unused_name,
)
from pitchnet_lobby.club.members.roles import appoint, organisers, organisers_keys

__all__ = [
    "CODE_DAYS",
    "AccessPolicy",
    "Member",
    "all_people",
    "appoint",
    "ban",
    "by_code",
    "by_id",
    "by_key",
    "by_name",
    "checked_name",
    "code_expiry",
    "create",
    "enrol",
    "enrol_listed",
    "find",
    "has_joined",
    "invite",
    "keys_of",
    "likely_name",
    "name_for_comparison",
    "organisers",
    "organisers_keys",
    "rekey",
    "remove",
    "rename",
    "retired_keys",
    "spend_code",
    "unban",
    "unused_name",
]
