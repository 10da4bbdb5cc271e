package asm

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"com86/asm/internal/x86"
)

// This file writes items in NASM's syntax, for the listing and the source.

const indent = "        "

// line is a line of source and the part of an item's bytes that it yields.
type line struct {
	text     string
	from, to int
}

func (it *item) lines() []line {
	var lines []line
	switch {
	case it.kind == commentItem && it.scope == "":
		return []line{{text: "; " + it.comment}}
	case it.kind == commentItem:
		return []line{{text: indent + "; " + it.comment}}
	case it.kind == labelItem:
		lines = []line{{text: it.nameOf(it.symbol) + ":"}}
	case it.kind == variableItem && it.ofWords:
		lines = []line{{text: fmt.Sprintf("%-15s resw %d", it.nameOf(it.symbol)+":", it.Size/2)}}
	case it.kind == variableItem:
		lines = []line{{text: fmt.Sprintf("%-15s resb %d", it.nameOf(it.symbol)+":", it.Size)}}
	case it.mnemonic == "db":
		lines = it.byteLines()
	case it.grown() && it.mnemonic != "jmp":
		inverse := x86.Inverse(it.mnemonic)
		lines = []line{
			{fmt.Sprintf("%s%s%s short $+%d ; %s is out of range", indent, it.prefixes, inverse, it.Size, it.mnemonic), 0, it.Size - 3},
			{indent + "jmp near " + it.operandText(), it.Size - 3, it.Size},
		}
	default:
		lines = []line{{indent + it.text(), 0, len(it.bytes)}}
	}
	if it.comment != "" && len(lines) > 0 {
		lines[0].text = fmt.Sprintf("%-39s ; %s", lines[0].text, it.comment)
	}
	return lines
}

func (it *item) text() string {
	operands := it.operandText()
	switch {
	case it.kind == alignItem:
		// NASM's own align counts from the start of the file, not from offset 0.
		return fmt.Sprintf("times %d nop ; align %d", it.Size, it.count)
	case it.mnemonic == "times":
		return fmt.Sprintf("times %d db %s", it.count, operands)
	case it.mnemonic == "dw" && operands == "":
		return ""
	case it.mnemonic == "esc", it.mnemonic == "wait" && it.prefixes != prefixes{}:
		// NASM has no ESC, and sorts WAIT among the prefixes.
		return fmt.Sprintf("db %s ; %s %s", strings.ReplaceAll(fmt.Sprintf("% #x", it.bytes), " ", ", "), it.mnemonic, operands)
	case it.grown():
		operands = "near " + operands
	case it.relative && !x86.IsLoop(it.mnemonic):
		operands = "short " + operands
	case (it.mnemonic == "jmp" || it.mnemonic == "call") && len(it.operands) == 2:
		operands = strings.Replace(operands, ", ", ":", 1)
	}
	return strings.TrimSpace(it.prefixes.String() + it.mnemonic + " " + operands)
}

// byteLines writes bytes with their printable runs as text.
func (it *item) byteLines() []line {
	const lineWidth, shortestText, longestText = 44, 3, 48
	printable := func(i int) bool {
		return !it.operands[i].value.symbolic() && it.bytes[i] >= ' ' && it.bytes[i] <= '~' && it.bytes[i] != '"'
	}
	var lines []line
	for at := 0; at < len(it.bytes); {
		from := at
		var text string
		for at < len(it.bytes) && len(text) < lineWidth {
			end := at
			for end < len(it.bytes) && end < at+longestText && printable(end) {
				end++
			}
			if end-at >= shortestText {
				text += `, "` + string(it.bytes[at:end]) + `"`
				at = end
			} else {
				text += ", " + it.expressionText(&it.operands[at].value)
				at++
			}
		}
		lines = append(lines, line{indent + "db " + strings.TrimPrefix(text, ", "), from, at})
	}
	return lines
}

func (it *item) operandText() string {
	texts := make([]string, len(it.operands))
	for i := range it.operands {
		switch o := &it.operands[i]; {
		case o.Kind == x86.Segment:
			texts[i] = SegReg(o.Register).String()
		case o.Kind == x86.Register && o.Width == x86.Byte:
			texts[i] = Reg8(o.Register).String()
		case o.Kind == x86.Register:
			texts[i] = Reg16(o.Register).String()
		case o.Kind == x86.Memory:
			texts[i] = it.memoryText(o)
		default:
			size, value := it.sizedText(o)
			if size != "" {
				size = "strict " + size
			}
			texts[i] = size + value
		}
	}
	return strings.Join(texts, ", ")
}

func (it *item) memoryText(o *operand) string {
	text := o.Base.String()
	size, displacement := it.sizedText(o)
	switch {
	case o.Base == 0:
		text = displacement
	case o.Stored == 0: // no displacement
	case strings.HasPrefix(displacement, "-"):
		text += displacement
	case displacement != "0" || size != "":
		text += "+" + displacement
	}
	if o.Override.Set {
		text = SegReg(o.Override.Register).String() + ":" + text
	}
	w := o.Width
	if it.mnemonic == "push" || it.mnemonic == "pop" {
		w = x86.Word
	}
	return strings.TrimSpace(fmt.Sprintf("%v [%s%s]", w, size, text))
}

// sizedText writes a value, with its size wherever NASM might choose another:
// NASM gives an address a word whatever it is, and sizes differences its own way.
func (it *item) sizedText(o *operand) (size, value string) {
	switch {
	case o.Stored == x86.Byte && o.value.symbolic():
		return "byte ", number(int(int8(o.value.evaluate())))
	case o.Stored == x86.Word && o.value.minus != "":
		return "word ", it.expressionText(&o.value)
	}
	return "", it.expressionText(&o.value)
}

func (it *item) expressionText(x *expression) string {
	if x.plusSymbol == nil {
		return number(x.offset)
	}
	text := it.nameOf(x.plusSymbol)
	if x.minusSymbol != nil {
		// To NASM, variables and code lie in different sections.
		if (x.plusSymbol.item.kind == variableItem) != (x.minusSymbol.item.kind == variableItem) {
			return number(x.evaluate())
		}
		text += "-" + it.nameOf(x.minusSymbol)
	}
	if x.offset != 0 {
		text += fmt.Sprintf("%+d", x.offset)
	}
	return text
}

func number(n int) string {
	switch {
	case n < 0:
		return "-" + number(-n)
	case n < 10:
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("0x%02X", n)
}

// nasmKeyword matches the names that NASM takes for something other than a label.
var nasmKeyword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(nasmKeywords) })

const nasmKeywords = `(?i)^([a-d][lhx]|[er][a-d]x|[er]?(si|di|sp|bp|ip)l?|[c-gs]s|` +
	`([cdt]?r|[xyzt]?mm|st|k|bnd|segr)\d+[bwd]?|[ao](16|32|64|sp)|(d|res)[bwdqtoyz]|[dqtoyz]?word|byte|` +
	`short|near|far|long|strict|seg|wrt|to|abs|rel|ptr|dup|nosplit|times|equ|incbin|lock|rep(n?[ez])?|wait|` +
	`(no)?bnd|xacquire|xrelease|org|cpu|bits|use(16|32|64)|alignb?|sectalign|section|segment|absolute|` +
	`default|global|extern|common|static|required|float|struc|endstruc|istruc|at|iend|__.*)$`

func (it *item) nameOf(s *symbol) string {
	if s.local && s.item.scope == it.scope {
		return strings.TrimPrefix(s.name, it.scope)
	}
	if nasmKeyword().MatchString(s.name) {
		return "$" + s.name
	}
	return s.name
}
