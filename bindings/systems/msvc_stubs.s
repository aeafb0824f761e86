# The symbols that Rust's standard library expects of Microsoft's runtime, and MinGW's lacks.
    .data
    .globl "??_7type_info@@6B@", _fltused
"??_7type_info@@6B@":
    .quad 0
_fltused:
    .long 0

    .text
    .globl __chkstk
__chkstk:
    jmp ___chkstk_ms
