package mavlink

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"testing"
)

// randomise gives every field a value that JSON carries exactly, and that no other is likely to share.
func randomise(random *rand.Rand, value reflect.Value) {
	switch {
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			randomise(random, value.Field(i))
		}
	case value.Kind() == reflect.Array:
		for i := range value.Len() {
			if randomise(random, value.Index(i)); value.Type().Elem().Kind() == reflect.Uint8 {
				value.Index(i).SetUint('A' + random.Uint64N(26))
			}
		}
	case value.CanFloat():
		value.SetFloat(float64(random.Int32N(1<<20)-1<<19) / 64)
	case value.CanInt():
		value.SetInt(int64(random.Uint64()) >> (64 - value.Type().Bits()))
	default:
		value.SetUint(random.Uint64()>>(64-min(value.Type().Bits(), 50)) | 1)
	}
}

// fieldsOf returns a message as JSON has it, by the names in the XML.
func fieldsOf(message Message) map[string]any {
	fields := map[string]any{}
	for field, value := range reflect.ValueOf(message).Elem().Fields() {
		number := func(value reflect.Value) any { return value.Convert(reflect.TypeFor[float64]()).Float() }
		switch name := wireName(field.Name); {
		case value.Kind() != reflect.Array:
			fields[name] = number(value)
		case value.Type().Elem().Kind() == reflect.Uint8 && name != "payload":
			fields[name] = Text(value.Bytes())
		default:
			var numbers []any
			for _, element := range value.Seq2() {
				numbers = append(numbers, number(element))
			}
			fields[name] = numbers
		}
	}
	return fields
}

func TestEveryMessageCrossesBothWaysWithNodeMavlink(t *testing.T) {
	if _, err := os.Stat("testdata/node_modules/node-mavlink"); err != nil {
		t.Skip("needs node-mavlink: npm ci --ignore-scripts --prefix robotlink/mavlink/testdata")
	}
	var sent []Message
	var requests bytes.Buffer
	random := rand.New(rand.NewPCG(1, 1))
	for _, d := range slices.Repeat(slices.Collect(maps.Values(definitions.byID)), 5) {
		message := reflect.New(d.kind).Interface()
		randomise(random, reflect.ValueOf(message).Elem())
		sent = append(sent, message)
		frame := hex.EncodeToString(new(Sender).Append(nil, message))
		if err := json.NewEncoder(&requests).Encode(map[string]any{"frame": frame, "id": d.id, "fields": fieldsOf(message)}); err != nil {
			t.Fatal(err)
		}
	}
	node := exec.Command("node", "testdata/cross.js")
	node.Stdin, node.Stderr = &requests, os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := json.NewDecoder(bytes.NewReader(output))
	for _, message := range sent {
		var theirs struct {
			Name, V1, V2 string
			Fields       map[string]any
			Extensions   []string
		}
		if err := answers.Decode(&theirs); err != nil || theirs.Name != NameOf(message) {
			t.Fatalf("%s came back as %q: %v", NameOf(message), theirs.Name, err)
		}
		wantFields(t, "they read", message, theirs.Fields, nil)
		for text, absent := range map[string][]string{theirs.V2: nil, theirs.V1: theirs.Extensions} {
			frame, _ := hex.DecodeString(text)
			if got := messagesIn(frame); len(got) == 1 {
				wantFields(t, "we read", message, fieldsOf(got[0]), absent)
			} else if text != "" {
				t.Errorf("we cannot read their %s: %s", theirs.Name, text)
			}
		}
	}
}

func wantFields(t *testing.T, who string, message Message, got map[string]any, absent []string) {
	t.Helper()
	for name, want := range fieldsOf(message) {
		if !reflect.DeepEqual(got[name], want) && !slices.Contains(absent, name) {
			t.Errorf("%s %s.%s as %v, want %v", who, NameOf(message), name, got[name], want)
		}
	}
}
