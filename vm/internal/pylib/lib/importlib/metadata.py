"""What a host's package meets when it asks for its own version: only its source was supplied."""

__all__ = ["PackageNotFoundError", "version"]


class PackageNotFoundError(ModuleNotFoundError):
    pass


def version(distribution_name: str) -> str:
    raise PackageNotFoundError(f"No package metadata was found for {distribution_name}")
