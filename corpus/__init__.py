"""Has a release write a varied body of evidence, and holds today's code to it.

Development code: only tests import it. `making` and `forging` use public interfaces alone, so that they
work on any release. `product` is the one module that calls today's code.
"""
