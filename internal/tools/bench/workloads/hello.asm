; The least that a program can do: its time is all start-up.
; Expected output: 00000000 CR LF
        cpu 8086
        org 100h
        xor ax, ax
        cwd
%include "finish.inc"
