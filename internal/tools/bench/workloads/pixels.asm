; Draws a moving pattern in mode 13h, blending each pixel with the one on the
; screen, and cycles the palette; prints a sum of the last picture.
; Expected output: 1325F2E9 CR LF
        cpu 8086
        org 100h
FRAMES  equ 300
        mov ax, 13h
        int 10h
        mov ax, 0A000h
        mov es, ax
        mov bp, FRAMES
frame:  xor di, di
        mov bx, 200
row:    mov cx, 320
pixel:  mov ax, cx
        add ax, bp
        xor al, bl
        add al, [es:di]
        ror al, 1
        stosb
        loop pixel
        dec bx
        jnz row
        mov dx, 3C8h
        mov al, 16
        out dx, al
        inc dx
        mov cx, 3 * 240
colour: mov ax, cx
        add ax, bp
        and al, 63
        out dx, al
        loop colour
        dec bp
        jnz frame
        xor si, si
        xor dx, dx
        mov cx, 32000
sum:    es lodsw
        rol bx, 1
        add bx, ax
        add dx, bx
        loop sum
        mov ax, 3
        int 10h
        mov ax, bx
        jmp finish
%include "finish.inc"
