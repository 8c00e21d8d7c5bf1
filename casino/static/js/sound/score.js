// Reads the notation of styles.js, which docs/contributors/sound.md describes, into bars of timed notes.
const LETTERS = { C: 0, D: 2, E: 4, F: 5, G: 7, A: 9, B: 11 };
const ACCIDENTALS = { "": 0, "#": 1, b: -1 };
const CHORDS = {
  "": [0, 4, 7],
  m: [0, 3, 7],
  6: [0, 4, 7, 9],
  m6: [0, 3, 7, 9],
  7: [0, 4, 7, 10],
  9: [0, 4, 7, 10, 14],
  m7: [0, 3, 7, 10],
  m9: [0, 3, 7, 10, 14],
  maj7: [0, 4, 7, 11],
  maj9: [0, 4, 7, 11, 14],
  m7b5: [0, 3, 6, 10],
};

const barsOf = (text) => text.split("|").map((bar) => bar.trim().split(/\s+/));
/** The pitch of this name in the octave that starts at `low`. */
const above = (low, pitch) => low + ((((pitch - low) % 12) + 12) % 12);

function spell(name) {
  const [, letter, accidental, rest] = name.match(/^([A-G])([#b]?)(.*)$/);
  return [LETTERS[letter] + ACCIDENTALS[accidental], rest];
}

function pitchOf(name) {
  const [semitone, octave] = spell(name);
  return semitone + 12 * (Number(octave) + 1);
}

function chordOf(name) {
  const [root, kind] = spell(name);
  return { root, intervals: CHORDS[kind] };
}

function pitchesOf(step, { root, intervals }, nextChord, low) {
  if (/^[A-G]/.test(step)) return [pitchOf(step)];
  // The bass has the root, so a rich chord leaves it out.
  if (step === "x") return intervals.slice(intervals.length > 3 ? 1 : 0).map((interval) => above(low, root + interval));
  if (step === ">") return [above(low, nextChord.root) - 1];
  const [, third, fifth, seventh = 12] = intervals;
  const degrees = { 1: [0], 3: [third], 5: [fifth], 6: [9], 7: [seventh], 8: [12], 10: [third + 12], p: [0, 7, 12] };
  return degrees[step].map((interval) => above(low, root) + interval);
}

/** Delay the second half of every `unit` beats, so that it starts `ratio` of the way through. */
function swung(beat, [ratio, unit] = [0.5, 1]) {
  const phase = (beat / unit) % 1;
  return beat + unit * (ratio - 0.5) * 2 * Math.min(phase, 1 - phase);
}

function notesOf(style, part, steps, chords, nextChord) {
  const timeOf = (index) => (swung((index / steps.length) * style.beats, style.swing) * 60) / style.tempo;
  return steps.flatMap((step, index) => {
    if (step === "." || step === "-") return [];
    let end = index + 1;
    while (steps[end] === "-") end++;
    const chord = chords[Math.floor((index / steps.length) * chords.length)];
    const onBeat = (index * style.beats) % steps.length === 0;
    return {
      part,
      chord,
      time: timeOf(index),
      seconds: (timeOf(end) - timeOf(index)) * 0.92,
      level: (onBeat ? 1 : 0.82) * (step === "o" ? 0.4 : 1),
      pitches: part.low || part.melody ? pitchesOf(step, chord, nextChord, part.low && pitchOf(part.low)) : [],
    };
  });
}

/** Every bar of the piece, in the order played, as a list of notes timed from the start of their bar. */
export function arrange(style) {
  const bars = [...style.form].flatMap((section) =>
    barsOf(style[section].chords).map((names, index) => ({ section, index, chords: names.map(chordOf) })),
  );
  return bars.map(({ section, index, chords }, place) =>
    style.parts.flatMap((part) => {
      const line = part.melody ? part.melody.includes(section) && style[section].melody : (part[section] ?? part.all);
      if (!line) return [];
      const pattern = barsOf(line);
      return notesOf(style, part, pattern[index % pattern.length], chords, bars[(place + 1) % bars.length].chords[0]);
    }),
  );
}
