"""The table service, `service.Tables`: games in progress, with their seats, clocks, links and chat.

A *key* is the secret that a device presents, and only its *digest* is stored. A *holder* is the digest under which a
table knows a device. An *alias* is the digest of a further key, given by a device link, that stands for a holder.
"""
