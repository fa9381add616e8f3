from .spec.errors import InputError as InputError
