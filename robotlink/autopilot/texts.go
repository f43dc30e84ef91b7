package autopilot

import (
	"maps"
	"strings"

	"fieldfuse/robotlink/mavlink"
)

// textJoiner puts together a long status text, which comes in chunks that share an id.
type textJoiner struct {
	id   uint16
	text string
	// toldAt holds when each recent text was passed on, and prearm the latest reason not to arm.
	toldAt map[string]float64
	prearm string
}

// isNews holds back repeats: a refusal comes again with every try.
func (j *textJoiner) isNews(nowS float64, text string) bool {
	const quietS, maxTexts = 30, 50
	if strings.HasPrefix(text, "PreArm") || strings.HasPrefix(text, "Preflight") {
		j.prearm = text
	}
	if j.toldAt == nil {
		j.toldAt = map[string]float64{}
	}
	maps.DeleteFunc(j.toldAt, func(_ string, atS float64) bool { return nowS-atS > quietS })
	if _, told := j.toldAt[text]; told || len(j.toldAt) >= maxTexts {
		return false
	}
	j.toldAt[text] = nowS
	return true
}

func (j *textJoiner) add(chunk *mavlink.StatusText) (text string, whole bool) {
	const maxBytes = 500
	if chunk.ID != j.id || chunk.ID == 0 || chunk.ChunkSeq == 0 {
		j.id, j.text = chunk.ID, ""
	}
	part := mavlink.Text(chunk.Text[:])
	j.text += part
	return j.text, chunk.ID == 0 || len(part) < len(chunk.Text) || len(j.text) > maxBytes
}
