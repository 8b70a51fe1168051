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
  let count = report.levels.len()
  grid(
    columns: (34mm, ..(if count > 3 { 1fr } else { 28mm },) * count),
    column-gutter: 2pt, row-gutter: 4pt, align: horizon,
    grid.header([], ..report.levels.map(name => align(center + bottom, text(size: 8pt, fill: soft, name)))),
    ..report.concepts.map(each => (
      par(leading: 0.35em, text(size: 8.5pt, each.concept)),
      ..each.rungs.map(step => rung(step.state, step.mark, fill: step.fill, ink: step.ink)),
    )).flatten(),
  )
  h(34mm + 2pt)
  key("level", "●", words.key_level)
  key("range", "", words.key_range)
  if report.concepts.any(each => each.rungs.any(step => step.state == "untested")) { key("untested", "", words.key_untested) }
  if report.concepts.any(each => each.beside != "") { key("level", "★", words.key_judged) }
}

#let over-time(tracks) = {
  v(4pt)
  grid(
    columns: (1fr,) * (if tracks.len() == 4 or tracks.len() > 6 { 4 } else { 3 }),
    ..tracks.map(svg => picture(svg, words.over_time, width: 100%)),
  )
  text(size: 8pt, fill: soft, words.over_time_key)
}

#let account(each) = (
  strong(each.concept),
  {
    text(weight: "semibold", each.sentence) + ". " + each.can
    for aside in (each.beside, each.note, each.answers, each.since).filter(line => line != "") {
      linebreak() + text(fill: soft, aside)
    }
    if each.next != "" { linebreak() + text(fill: accent, each.next) }
  },
)

#for report in data.reports {
  set page(footer: text(size: 8.5pt, fill: soft, report.basis))
  pagebreak(weak: true)
  masthead(report.title, report.subtitle)
  // The radar gives way to the text, so that up to six concepts fit on one page.
  let rest = {
    set text(size: if report.concepts.len() < 4 and report.tracks.len() == 0 { 11pt } else if report.concepts.len() < 5 { 10pt } else { 8.8pt })
    ladder(report)
    if report.tracks.len() > 0 { over-time(report.tracks) }
    v(4pt)
    grid(
      columns: (34mm + 2pt, 1fr), inset: (y: 5pt, right: 4pt), stroke: (top: 0.4pt + rule),
      ..report.concepts.map(account).flatten().map(grid.cell.with(breakable: false)),
    )
    if report.comment != "" { panel(words.comment, report.comment) }
    if report.guide != "" { panel(words.guide_title, text(size: 8.5pt, report.guide)) }
  }
  if report.spokes != "" {
    layout(size => {
      let room = size.height - measure(rest, width: size.width).height - 26mm
      let height = if room < 25mm { 68mm } else { calc.min(room, 84mm) }
      if room > 45mm or report.tracks.len() == 0 {
        align(center, picture(report.spokes, words.radar, height: height))
      }
    })
  }
  rest
}
