package object

import (
	"strings"
	"sync"

	"com86/asm/internal/x86"
	"com86/asm/source/internal/scan"
)

// laterWords has the chip for the instructions and registers that an 8086 and a 186 lack.
var laterWords = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for chip, list := range map[string]string{
		"an 8087": `f2xm1 fabs fadd faddp fbld fbstp fchs fclex fcom fcomp fcompp fdecstp fdisi fdiv fdivp fdivr fdivrp feni ffree fiadd
			ficom ficomp fidiv fidivr fild fimul fincstp finit fist fistp fisub fisubr fld fld1 fldcw fldenv fldl2e fldl2t fldlg2 fldln2
			fldpi fldz fmul fmulp fnclex fndisi fneni fninit fnop fnsave fnstcw fnstenv fnstsw fpatan fprem fptan frndint frstor fsave
			fscale fsqrt fst fstcw fstenv fstp fstsw fsub fsubp fsubr fsubrp ftst fxam fxch fxtract fyl2x fyl2xp1`,
		"a 387": "fcos fprem1 fsin fsincos fucom fucomp fucompp",
		"a 286": "arpl clts lar lgdt lidt lldt lmsw lsl ltr sgdt sidt sldt smsw str verr verw",
		"a 386": `bsf bsr bt btc btr bts cdq cmpsd cwde icebp insd int1 iretd jecxz lfs lgs lodsd lss movsd movsx movzx outsd popad popfd
			pushad pushfd scasd shld shrd stosd a32 o32 eax ebx ecx edx esi edi ebp esp fs gs cr0 cr2 cr3 dr0 dr1 dr2 dr3 dr6 dr7`,
		"a 486":         "bswap cmpxchg invd invlpg wbinvd xadd",
		"a Pentium":     "cmpxchg8b cpuid rdmsr rdtsc wrmsr emms movd movq mm0 mm1 mm2 mm3 mm4 mm5 mm6 mm7",
		"a Pentium Pro": "fcomi fcomip fucomi fucomip rdpmc sysenter ud2",
		"a Pentium III": "movaps movups movss xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7",
		"a Pentium 4":   "pause fisttp",
		"a 64-bit CPU":  "rax rbx rcx rdx rsi rdi rbp rsp syscall rdrand",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] = chip
		}
	}
	for _, names := range x86.Conditions {
		for _, name := range names {
			words["set"+name], words["cmov"+name] = "a 386", "a Pentium Pro"
		}
	}
	return words
})

// IsLater reports whether a word in lower case is an instruction or a register of a later chip.
func IsLater(word string) bool { return laterWords()[word] != "" }

// RefuseLater fails at a word of a later chip. Only the first line with that word gets an error.
func (a *Assembly) RefuseLater(word scan.Token) {
	type later string
	chip := laterWords()[word.Key]
	if chip == "" {
		return
	}
	if !a.First(later(word.Key)) {
		a.Skip()
	}
	advice := ""
	if a.LikeNASM {
		advice = ". To build it all the same, " + UseNASM
	}
	a.Failf(word.Span, "%s needs %s, and com86 has the 8086 and the 186%s", strings.ToUpper(word.Text), chip, advice)
}
