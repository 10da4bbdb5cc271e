	cpu 8086
	org 100h
	mov dx, timer
	mov ax, 251Ch
	int 21h
	jmp $
timer:
	inc byte [cs:count]
	cmp byte [cs:count], 30
	jne .done
	mov ax, 0E21h
	int 10h
.done:
	iret
count:
	db 0
