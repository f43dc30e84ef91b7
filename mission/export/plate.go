package export

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
	"fieldfuse/profiles"
)

// The room round a plate's map, in points.
const (
	westRoom, eastRoom, northRoom, southRoom = 66, 78, 26, 54
	keyRow, textSize                         = 16, 10
)

// maxMarks would all but hide a map.
const maxMarks = 9000

var (
	ink       = palette.Hex(0x22272e)
	faintInk  = palette.Hex(0x66707c)
	ruleInk   = palette.Hex(0xc5ccd4)
	landPaper = palette.Hex(0xf4f5f7)
)

// plate is a map's page in the making: a frame with coordinates, a scale bar and legends. It draws
// alike on pixels and on SVG.
type plate struct {
	vg.Canvas
	frame geo.Frame
	// view is the ground that is shown, and box is where on the page.
	view geo.Bounds
	box  vg.Rectangle
	page vg.Point
	keys []key
}

// key explains a mark.
type key struct {
	text string
	mark func(p *plate, at vg.Point)
	at   vg.Point
}

// newPlate lays out a page of some width, whose map is no higher than some height. Its canvas is yet to be set.
func newPlate(frame geo.Frame, view geo.Bounds, width, maxHeight vg.Length, keys []key) *plate {
	// A narrow survey gets room round it, so that the legends fit.
	room, span := vg.Point{X: width - westRoom - eastRoom, Y: maxHeight}, view.Span()
	perM := min(float64(room.X)/span.X, float64(room.Y)/span.Y)
	half := geo.Point{X: max(span.X, 0.6*float64(room.X)/perM), Y: max(span.Y, 0.35*float64(room.Y)/perM)}.Scale(0.5)
	size := vg.Point{X: vg.Length(2 * half.X * perM), Y: vg.Length(2 * half.Y * perM)}
	p := &plate{frame: frame, view: geo.Bounds{Min: view.Centre().Sub(half), Max: view.Centre().Add(half)}, keys: keys}

	west, rows := westRoom+(room.X-size.X)/2, vg.Length(min(len(keys), 1))
	x := west
	for i, key := range keys {
		keys[i].text = shortened(key.text, room.X/2)
		needed := 34 + face(textSize).Width(keys[i].text)
		if x > west && x+needed > width {
			x, rows = west, rows+1
		}
		keys[i].at, x = vg.Point{X: x, Y: -southRoom - (rows-0.6)*keyRow}, x+needed
	}
	p.box.Min = vg.Point{X: west, Y: southRoom + rows*keyRow + 4}
	p.box.Max = p.box.Min.Add(size)
	p.page = vg.Point{X: width, Y: p.box.Max.Y + northRoom}
	return p
}

func face(size vg.Length) *font.Face {
	return new(font.DefaultCache.Lookup(font.Font{Typeface: plot.DefaultFont.Typeface, Variant: "Sans"}, size))
}

// shortened makes a user's text fit some width.
func shortened(text string, width vg.Length) string {
	const longest = 200
	letters := []rune(profiles.Printable(text))
	text = string(letters)
	for keep := min(len(letters), longest); keep > 0 && face(textSize).Width(text) > width; keep-- {
		text = string(letters[:keep-1]) + "…"
	}
	return text
}

func (p *plate) perM() float64 { return float64(p.box.Size().X) / p.view.Span().X }

func (p *plate) at(place geo.Point) vg.Point {
	offset := place.Sub(p.view.Min).Scale(p.perM())
	return p.box.Min.Add(vg.Point{X: vg.Length(offset.X), Y: vg.Length(offset.Y)})
}

// write puts text with its middle at a height. Along is 0 to start it at a point, and 1 to end it there.
func (p *plate) write(text string, at vg.Point, along, size vg.Length, colour color.Color) {
	p.SetColor(colour)
	p.FillString(*face(size), at.Sub(vg.Point{X: along * face(size).Width(text), Y: 0.35 * size}), text)
}

func (p *plate) stroke(path vg.Path, width vg.Length, colour color.Color) {
	if len(path) > 0 {
		p.SetColor(colour)
		p.SetLineWidth(width)
		p.Stroke(path)
	}
}

func (p *plate) fill(path vg.Path, colour color.Color) {
	if len(path) > 0 {
		p.SetColor(colour)
		p.Fill(path)
	}
}

// through returns the path from a point through some offsets from it.
func through(origin vg.Point, offsets ...[2]vg.Length) (path vg.Path) {
	for i, offset := range offsets {
		if at := origin.Add(vg.Point{X: offset[0], Y: offset[1]}); i == 0 {
			path.Move(at)
		} else {
			path.Line(at)
		}
	}
	return path
}

// lines returns the parts of some lines that are in view, with no more detail than can be seen.
func (p *plate) lines(lines [][]geo.Point) (path vg.Path) {
	const detail = 1.5
	stepM := detail / p.perM()
	for _, line := range lines {
		var last geo.Point
		drawing := false
		for i, place := range line {
			switch {
			case !p.view.Contains(place):
				drawing = false
			case !drawing:
				path.Move(p.at(place))
				last, drawing = place, true
			case place.DistanceTo(last) >= stepM || i == len(line)-1:
				path.Line(p.at(place))
				last = place
			}
		}
	}
	return path
}

// marks returns a shape at each place in view, but only one to a square of some side. It returns none
// if there would be over maxMarks.
func (p *plate) marks(places []geo.Point, side vg.Length, shape func(vg.Point) vg.Path) (path vg.Path) {
	squares := geo.GridOver(p.view, float64(side)/p.perM())
	taken, shown := make([]bool, squares.Len()), []geo.Point{}
	for _, place := range places {
		if col, row := squares.Locate(place); p.view.Contains(place) && !taken[row*squares.Cols+col] {
			taken[row*squares.Cols+col], shown = true, append(shown, place)
		}
	}
	if len(shown) <= maxMarks {
		for _, place := range shown {
			path = append(path, shape(p.at(place))...)
		}
	}
	return path
}

func (p *plate) picture(img image.Image, over geo.Bounds) {
	p.DrawImage(vg.Rectangle{Min: p.at(over.Min), Max: p.at(over.Max)}, img)
}

// finish draws all that stands round the map.
func (p *plate) finish(title string) {
	p.write(shortened(title, 0.8*p.box.Size().X), vg.Point{X: p.box.Min.X, Y: p.box.Max.Y + northRoom/2}, 0, 1.2*textSize, ink)
	p.stroke(p.box.Path(), 0.7, ruleInk)
	p.coordinates()
	p.scaleBar()
	for _, key := range p.keys {
		at := key.at.Add(vg.Point{Y: p.box.Min.Y})
		key.mark(p, at.Add(vg.Point{X: 7}))
		p.write(key.text, at.Add(vg.Point{X: 19}), 0, textSize, ink)
	}
}

func (p *plate) coordinates() {
	user := p.frame.GridToUser(geo.Grid{Origin: p.view.Min, Cell: p.view.Span(), Cols: 1, Rows: 1}).Bounds()
	size := p.box.Size()
	text := func(value float64, sides [2]string) string {
		if !p.frame.Degrees {
			return label(value)
		}
		if value = math.Remainder(value, 360); value < 0 {
			return label(-value) + sides[0]
		}
		return label(value) + sides[1]
	}
	for _, x := range roundLevels(user.Min.X, user.Max.X, max(int(size.X/170), 2)) {
		at := p.box.Min.Add(vg.Point{X: size.X * vg.Length((x-user.Min.X)/user.Span().X)})
		p.stroke(through(at, [2]vg.Length{}, [2]vg.Length{0, -4}), 0.7, faintInk)
		p.write(text(x, [2]string{"°W", "°E"}), at.Sub(vg.Point{Y: 12}), 0.5, 0.9*textSize, faintInk)
	}
	for _, y := range roundLevels(user.Min.Y, user.Max.Y, max(int(size.Y/130), 2)) {
		at := p.box.Min.Add(vg.Point{Y: size.Y * vg.Length((y-user.Min.Y)/user.Span().Y)})
		p.stroke(through(at, [2]vg.Length{}, [2]vg.Length{-4, 0}), 0.7, faintInk)
		p.write(text(y, [2]string{"°S", "°N"}), at.Sub(vg.Point{X: 7}), 1, 0.9*textSize, faintInk)
	}
}

// scaleBar also points north.
func (p *plate) scaleBar() {
	lengthM := geo.RoundDown(p.view.Span().X / 3)
	length, at := vg.Length(lengthM*p.perM()), p.box.Min.Sub(vg.Point{Y: 37})
	bar := vg.Rectangle{Min: at.Sub(vg.Point{Y: 2}), Max: at.Add(vg.Point{X: length, Y: 2})}
	p.stroke(bar.Path(), 0.7, ink)
	bar.Max.X -= length / 2
	p.fill(bar.Path(), ink)
	p.write(lengthText(lengthM), at.Add(vg.Point{X: length + 6}), 0, textSize, ink)

	at.X = p.box.Max.X - 5
	p.fill(through(at, [2]vg.Length{0, 8}, [2]vg.Length{4.5, -6}, [2]vg.Length{0, -3}, [2]vg.Length{-4.5, -6}), ink)
	p.write("N", at.Sub(vg.Point{X: 8}), 1, textSize, ink)
}

// colourBar stands east of the map, with a line across it at each level.
func (p *plate) colourBar(scale palette.Scale, levels []float64, unit string) {
	const steps = 256
	bar := vg.Rectangle{Min: vg.Point{X: p.box.Max.X + 12, Y: p.box.Min.Y}, Max: vg.Point{X: p.box.Max.X + 24, Y: p.box.Max.Y}}
	// Its shape is the bar's own, since SVG would not stretch it.
	colours := image.NewPaletted(image.Rect(0, 0, 12, int(bar.Size().Y)), shades(scale.Palette, steps))
	for i := range colours.Pix {
		colours.Pix[i] = uint8(steps - 1 - i/12*steps/colours.Rect.Dy())
	}
	p.DrawImage(bar, colours)
	for _, level := range levels {
		at := bar.Min.Add(vg.Point{Y: bar.Size().Y * vg.Length(scale.Share(level))})
		p.stroke(through(at, [2]vg.Length{}, [2]vg.Length{15, 0}), 0.5, ink)
		p.write(label(level), at.Add(vg.Point{X: 18}), 0, 0.9*textSize, ink)
	}
	p.write(shortened(unit, eastRoom-14), vg.Point{X: bar.Min.X, Y: bar.Max.Y + northRoom/2}, 0, textSize, ink)
}

func shades(colours palette.Palette, steps int) (all color.Palette) {
	for step := range steps {
		all = append(all, colours.At((float64(step)+0.5)/float64(steps)))
	}
	return all
}
