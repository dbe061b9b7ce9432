"""The site's search, which leads to a sentence.

`sentences` and `passages` read the built pages, `terms` finds where each term is explained,
`spellings` lists other ways to type a word, and `index` writes what `static/search.js` loads.
"""
