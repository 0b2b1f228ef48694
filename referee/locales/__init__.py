"""From codes to sentences, in the reader's language. Imports only `terms` and the generated code.

English stands in the source, beside what it says. A translation is a gettext file here, such as `ja.po`.
"""
