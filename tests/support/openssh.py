"""The real OpenSSH client, kept away from this user's own keys and settings."""

import os


def ssh_options(folder):
    """For OpenSSH as a guest's machine would run it: no keys or settings, and "yes" to a key that is new."""
    settings = [f"UserKnownHostsFile={folder / 'known_hosts'}", "StrictHostKeyChecking=accept-new"]
    settings += ["PubkeyAuthentication=no", "BatchMode=yes", "IdentityAgent=none"]
    return ["-F", os.devnull, *(word for setting in settings for word in ("-o", setting))]
