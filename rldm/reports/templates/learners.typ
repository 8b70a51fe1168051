#import "common.typ": *
#show: sheet.with(data.reports.first().subtitle)

#let stripes = tiling(size: (4pt, 4pt), line(start: (0%, 100%), end: (100%, 0%), stroke: 0.5pt + rule))
#let shade = rgb("#c2e4ea")
#let rung(state, mark, fill: "#55b8c7", ink: "#14202b", width: 100%, height: 13pt) = box(
  width: width, height: height, radius: 2pt,
  fill: (level: if fill != "" { rgb(fill) }, range: shade, untested: stripes, plain: none).at(state),
  stroke: if state == "level" { 1.1pt + black } else if state == "range" { 0.6pt + soft } else { 0.4pt + rule },
  align(center + horizon, text(size: 8pt, fill: if state == "level" { rgb(ink) } else { soft }, mark)),
)
#let key(state, mark, name) = box({
  box(baseline: 2pt, rung(state, mark, width: 16pt, height: 10pt))
  h(3pt) + text(size: 8pt, fill: soft, name) + h(8pt)
})

#let ladder(report) = {
  let (count, words) = (report.levels.len(), report.words)
  let heading(name) = align(center + bottom, par(leading: 0.3em, text(size: 8pt, fill: soft, name)))
  grid(
    columns: (34mm, ..(if count > 3 { 1fr } else { 28mm },) * count, 17mm),
    column-gutter: 2pt, row-gutter: 4pt, align: horizon,
    grid.header([], ..report.levels.map(heading), heading(words.marks)),
    ..report.concepts.map(each => (
      par(leading: 0.35em, text(size: 8.5pt, each.concept)),
      ..each.rungs.map(step => rung(step.state, step.mark, fill: step.fill, ink: step.ink)),
      align(center, text(size: 8.5pt, each.tally)),
    )).flatten(),
  )
  let rungs = report.concepts.map(each => each.rungs).flatten()
  h(34mm + 2pt)
  key("level", "●", words.key_level)
  key("range", "", words.key_range)
  if rungs.any(step => step.state == "untested") { key("untested", "", words.key_untested) }
  if rungs.any(step => step.mark == "★") { key("level", "★", words.key_judged) }
}

// A user's text keeps its own direction inside a line that runs the other way.
#let own(words) = "\u{2068}" + words + "\u{2069}"

#let rows(cells) = grid(
  columns: (34mm + 2pt, 1fr), inset: (y: 4pt, x: 2pt), stroke: (top: 0.4pt + rule),
  ..cells.flatten().map(grid.cell.with(breakable: false)),
)

#let account(each) = (
  strong(each.concepts),
  (text(weight: "semibold", each.sentence), each.can, ..each.asides.map(text.with(fill: soft)))
    .filter(line => line != "").join(linebreak()),
)

#let step(each, isolate) = (
  strong(each.title),
  [] + each.lines.map(((label, words)) => if label != "" { text(fill: soft, label) + h(6pt) } + isolate(words)).join(linebreak()),
)

#let over-time(report) = {
  grid(
    columns: (1fr,) * 4,
    ..report.tracks.map(svg => picture(svg, report.words.over_time, width: 100%)),
  )
  text(size: 8pt, fill: soft, report.words.over_time_key)
}

#for report in data.reports {
  let words = report.words
  let isolate = if report.direction == "rtl" { own } else { words => words }
  set text(lang: report.language.split("_").first(), dir: if report.direction == "rtl" { rtl } else { ltr })
  set page(footer: text(size: 8.5pt, fill: soft, strong(report.name) + h(8pt) + report.basis))
  pagebreak(weak: true)
  masthead(report.title, report.subtitle)
  let rest = {
    set text(size: if report.concepts.len() < 5 and report.tracks.len() == 0 { 10pt } else { 8.8pt })
    ladder(report)
    v(2pt)
    rows(report.accounts.map(account))
    show heading: set block(above: 0.9em, below: 0.6em)
    heading(level: 2, words.priorities)
    rows(report.priorities.map(each => step(each, isolate)))
    if report.tracks.len() > 0 { over-time(report) }
    if report.comment != "" { panel(words.comment, report.comment.split("\n").map(isolate).join("\n")) }
    if report.guide != "" { panel(words.guide_title, text(size: 8.5pt, report.guide)) }
  }
  // The radar gives way to the text, where that keeps the report on one page.
  if report.spokes != "" {
    layout(size => {
      let room = size.height - measure(rest, width: size.width).height - 33mm
      if room > 30mm or room < -12mm {
        let height = if room < 0mm { 62mm } else { calc.min(room, 76mm) }
        let rings = block(above: 0pt, below: 12pt, text(size: 8pt, fill: soft, report.rings))
        align(center, block(below: 0pt, picture(report.spokes, words.radar, height: height)) + rings)
      }
    })
  }
  rest
}
