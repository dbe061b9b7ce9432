"""Which copy of `lib` this is. The student pack replaces this file.

The site needs a still picture of each interactive figure, for readers without JavaScript. The pack
serves JupyterLab alone, so it draws none, and comes without the script engine that draws them.
"""

STUDENT_PACK = False
