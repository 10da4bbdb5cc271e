; The macros and procedures that sources for emu8086 expect of this file.
; All print through the BIOS, and keep every register that is not their result.

PUTC macro character
        push ax
        mov al, character
        mov ah, 0Eh
        int 10h
        pop ax
endm

PRINT macro text:vararg
        local string, after, next, done
        jmp after
string  db text, 0
after:  push si
        push ax
        mov si, offset string
next:   mov al, cs:[si]
        inc si
        cmp al, 0
        je done
        mov ah, 0Eh
        int 10h
        jmp next
done:   pop ax
        pop si
endm

PRINTN macro text:vararg
        ifnb <text>
        PRINT text
        endif
        PUTC 13
        PUTC 10
endm

GOTOXY macro column, row
        push dx
        push bx
        push ax
        mov dh, row
        mov dl, column
        mov bh, 0
        mov ah, 2
        int 10h
        pop ax
        pop bx
        pop dx
endm

??cursor macro shape
        push cx
        push ax
        mov cx, shape
        mov ah, 1
        int 10h
        pop ax
        pop cx
endm

CURSORON macro
        ??cursor 0809h
endm

CURSOROFF macro
        ??cursor 2809h
endm

; Blanks the character before the cursor, and goes there.
??erase macro
        PUTC 8
        PUTC ' '
        PUTC 8
endm

; Each procedure is jumped over, so that it can be defined anywhere in the code.

; Prints the text at DS:SI, up to a zero.
DEFINE_PRINT_STRING macro
        local next, done, after
        jmp after
PRINT_STRING proc near
        push si
        push ax
next:   mov al, [si]
        inc si
        cmp al, 0
        je done
        PUTC al
        jmp next
done:   pop ax
        pop si
        ret
PRINT_STRING endp
after:
endm

; Prints the text that follows the call, up to a zero, and returns past it.
DEFINE_PTHIS macro
        local next, done, after
        jmp after
PTHIS proc near
        push bp
        mov bp, sp
        xchg si, [bp+2]
        push ax
next:   mov al, cs:[si]
        inc si
        cmp al, 0
        je done
        PUTC al
        jmp next
done:   pop ax
        xchg si, [bp+2]
        pop bp
        ret
PTHIS endp
after:
endm

; Reads a line into the DX bytes at DS:DI, and ends it with a zero.
DEFINE_GET_STRING macro
        local key, store, enter, done, after
        jmp after
GET_STRING proc near
        push bx
        push ax
        cmp dx, 2
        jb done
        xor bx, bx
key:    mov ah, 0
        int 16h
        cmp al, 13
        je enter
        cmp al, 8
        jne store
        test bx, bx
        jz key
        dec bx
        ??erase
        jmp key
store:  inc bx
        cmp bx, dx
        dec bx                  ; keeps the carry
        jnc key
        mov [bx+di], al
        inc bx
        PUTC al
        jmp key
enter:  mov byte ptr [bx+di], 0
done:   pop ax
        pop bx
        ret
GET_STRING endp
after:
endm

; Like emu8086's, this one leaves DX at zero.
DEFINE_CLEAR_SCREEN macro
        local after
        jmp after
CLEAR_SCREEN proc near
        push es
        push cx
        push bx
        push ax
        mov bx, 40h
        mov es, bx
        mov dl, es:[4Ah]        ; the columns
        dec dl
        mov dh, es:[84h]        ; the last row
        xor cx, cx
        mov bh, 7
        mov ax, 0600h
        int 10h
        xor dx, dx
        GOTOXY dl, dh
        pop ax
        pop bx
        pop cx
        pop es
        ret
CLEAR_SCREEN endp
after:
endm

; Reads a decimal number into CX. A minus sign counts wherever it is typed.
DEFINE_SCAN_NUM macro
        local key, other, back, refuse, done, plus, after
        jmp after
SCAN_NUM proc near
        push si
        push dx
        push bx
        push ax
        xor cx, cx
        xor si, si              ; not zero after a minus sign
key:    mov ah, 0
        int 16h
        PUTC al
        mov bx, 10
        cmp al, 13
        je done
        cmp al, 8
        je back
        cmp al, '-'
        jne other
        mov si, bx
        jmp key
back:   xchg ax, cx
        xor dx, dx
        div bx
        xchg ax, cx
        PUTC ' '
        PUTC 8
        jmp key
other:  sub al, '0'
        cmp al, 9
        ja refuse
        cbw
        xchg ax, bx
        mul cx
        jc refuse
        add ax, bx
        jc refuse
        mov cx, ax
        jmp key
refuse: ??erase
        jmp key
done:   test si, si
        jz plus
        neg cx
plus:   pop ax
        pop bx
        pop dx
        pop si
        ret
SCAN_NUM endp
after:
endm

; Prints AX as a signed number. It needs DEFINE_PRINT_NUM_UNS as well.
DEFINE_PRINT_NUM macro
        local digits, after
        jmp after
PRINT_NUM proc near
        push ax
        test ax, ax
        jns digits
        PUTC '-'
        neg ax
digits: call PRINT_NUM_UNS
        pop ax
        ret
PRINT_NUM endp
after:
endm

; Prints AX as an unsigned number: first the tens by a call of itself, then the units.
DEFINE_PRINT_NUM_UNS macro
        local units, after
        jmp after
PRINT_NUM_UNS proc near
        push dx
        push ax
        push bx
        mov bx, 10
        xor dx, dx
        div bx
        pop bx
        test ax, ax
        jz units
        call PRINT_NUM_UNS
units:  add dl, '0'
        PUTC dl
        pop ax
        pop dx
        ret
PRINT_NUM_UNS endp
after:
endm
