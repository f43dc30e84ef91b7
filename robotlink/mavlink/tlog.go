package mavlink

import (
	"encoding/binary"
	"time"
)

// AppendTlog adds one record of a .tlog to a buffer: a big-endian count of Unix microseconds, then
// the frame.
func AppendTlog(buffer []byte, at time.Time, frame []byte) []byte {
	// pymavlink reads the two low bits as a link number.
	return append(binary.BigEndian.AppendUint64(buffer, uint64(at.UnixMicro())&^3), frame...)
}
