	cpu 8086
	org 100h
flush:
	mov ah, 1
	int 16h
	jz ask
	mov ah, 0
	int 16h
	jmp flush
ask:
	mov ah, 0
	int 16h
	mov ah, 4Ch
	int 21h
