// The nine pieces. docs/contributors/sound.md explains the notation.
export const STYLES = {
  // Medium swing in F: vibraphone over a walking bass.
  jazz: {
    tempo: 132, beats: 4, swing: [0.66, 1], form: "AABA", level: 0.09, reverb: 0.6,
    A: {
      chords: "Gm7 | C7 | Am7 | D7 | Gm7 | C7 | F6 | F6",
      melody: `. D5 Bb4 G4 A4 Bb4 D5 F5 | E5 - - D5 - - . . | . E5 C5 A4 B4 C5 E5 G5 | F#5 - - D5 - - . . |
        F5 - D5 Bb4 - A4 G4 F4 | E4 G4 Bb4 D5 - - C5 G#4 | A4 - F4 D4 F4 - - - | . . . . . G#4 A4 C5`,
    },
    B: {
      chords: "Cm7 | F7 | Bbmaj7 | Bbmaj7 | Dm7 | G7 | Gm7 C7 | Am7 D7",
      melody: `G5 - - Eb5 - - C5 D5 | Eb5 - D5 C5 - A4 - . | D5 - - - . F5 G5 A5 | F5 - - - - - . . |
        A5 - - F5 - - D5 E5 | F5 - E5 D5 - B4 - . | Bb4 - D5 F5 E5 - . . | C5 - E5 G5 F#5 - . .`,
    },
    parts: [
      { sound: "vibes", level: 0.8, pan: 0.2, melody: "AB" },
      { sound: "piano", level: 0.5, pan: -0.3, low: "F3", all: "x - . x . . . . | . x . . x - . ." },
      { sound: "uprightBass", level: 0.9, low: "F1", all: "1 3 5 > | 8 5 1 >" },
      { sound: "ride", level: 0.2, pan: 0.35, all: "x . x o x . x o" },
      { sound: "brush", level: 0.18, all: ". x . x" },
    ],
  },
  // A bossa nova in D: flute and nylon guitar.
  lounge: {
    tempo: 116, beats: 4, form: "AABA", level: 0.105, reverb: 0.7,
    A: {
      chords: "Dmaj7 | Bm7 | Em7 | A7 | F#m7 | B7 | Em7 A7 | D6",
      melody: `F#5 - - E5 - C#5 - A4 | B4 - - - - . D5 F#5 | G5 - - F#5 - D5 - B4 | C#5 - - - - - . . |
        A5 - - F#5 - E5 - C#5 | D#5 - - F#5 - - A5 - | G5 - F#5 E5 C#5 - - E5 | D5 - - - - - . .`,
    },
    B: {
      chords: "Gmaj7 | Gm6 | F#m7 | Bm7 | E7 | E7 | Em7 | A7",
      melody: `. B4 D5 F#5 - - D5 - | E5 - - D5 Bb4 - - . | . A4 C#5 E5 - - C#5 - | D5 - - B4 F#4 - - . |
        . G#4 B4 D5 - - E5 - | F#5 - - - E5 - - . | G5 - - E5 - B4 - D5 | C#5 - - - . . D5 E5`,
    },
    parts: [
      { sound: "flute", level: 0.5, pan: 0.15, melody: "AB" },
      { sound: "guitar", level: 0.7, pan: -0.3, low: "G3", all: "x - . x - . x - | . x - . x - . ." },
      { sound: "uprightBass", level: 0.85, low: "A1", all: "1 - - 1 5 - - 5" },
      { sound: "rim", level: 0.25, pan: 0.3, all: "x . . x . . x . | . . x . . x . ." },
      { sound: "shaker", level: 0.16, pan: -0.4, all: "x o x o x o x o x o x o x o x o" },
    ],
  },
  // A slow twelve-bar in E, in triplets, with an eight-bar bridge: harmonica and organ.
  blues: {
    tempo: 72, beats: 4, form: "AABA", level: 0.12, reverb: 0.5,
    A: {
      chords: "E7 | A7 | E7 | E7 | A7 | A7 | E7 | E7 | B7 | A7 | E7 A7 | E7 B7",
      melody: `B4 - D5 E5 - - - - D5 B4 - A4 | G4 - E4 - - - . . . . E4 G4 | G#4 - B4 D5 - B4 E5 - - - - - |
        . . . . . . B4 D5 E5 G5 - F#5 | E5 - - - - G5 E5 - D5 C#5 - B4 | A4 - - - - - . . . B4 A4 G4 |
        G#4 - E4 - - - . . D4 E4 - - | . . . . . . E4 G4 A4 Bb4 - A4 | B4 - - F#5 - - - - D#5 B4 - - |
        A4 - - E5 - - - - C#5 A4 - G4 | G#4 - B4 E5 - - C#5 - A4 G4 - - | E4 - - - - - . . F#4 A4 - -`,
    },
    B: {
      chords: "A7 | A7 | E7 | E7 | A7 | A7 | F#7 | B7",
      melody: `G5 - E5 G5 - E5 A5 - - - - - | G5 - E5 - - D5 C#5 - - . . . | E5 - B4 D5 - B4 E5 - - - - - |
        . . . D5 B4 A4 G#4 - - . . . | G5 - E5 G5 - E5 A5 - - - - B5 | A5 - G5 E5 - - - - - . . . |
        F#5 - - E5 - C#5 A#4 - - C#5 - - | B4 - - - - - . . . F#4 - A4`,
    },
    parts: [
      { sound: "harmonica", level: 0.7, pan: 0.15, melody: "AB" },
      { sound: "organ", level: 0.28, pan: -0.35, low: "G3", A: ". . . x - . . . . x - .", B: "x" },
      { sound: "guitar", level: 0.4, pan: 0.4, low: "E2", all: "p - 5 6 - 5 p - 5 6 - 5" },
      { sound: "uprightBass", level: 0.8, low: "E1", all: "1 - 1 3 - 3 5 - 5 6 - 5" },
      { sound: "kick", level: 0.7, all: "x . . . . o x . . . . ." },
      { sound: "snare", level: 0.3, all: ". x . x" },
      { sound: "hat", level: 0.2, pan: 0.3, all: "x o o x o o x o o x o o" },
    ],
  },
  // Downtempo in E flat: soft bells over slow ninth chords.
  chill: {
    tempo: 64, beats: 4, swing: [0.57, 0.5], form: "AB", level: 0.1, reverb: 1.3,
    A: {
      chords: "Abmaj9 | Gm7 | Fm9 | Ebmaj9 | Abmaj9 | Gm7 | Fm9 | Bb9",
      melody: `G5 - - Eb5 C5 - - - | . . Bb4 C5 D5 - F5 - | Eb5 - - C5 G4 - - - | . . F4 G4 Bb4 - - - |
        G5 - - Eb5 Bb5 - - - | . . G5 F5 D5 - Bb4 - | C5 - - Eb5 G5 - - - | F5 - - - - - . .`,
    },
    B: {
      chords: "Cm9 | Abmaj9 | Ebmaj9 | Bb6 | Cm9 | Dbmaj7 | Fm9 | Eb6",
      melody: `. G5 Bb5 G5 D5 - Eb5 - | C5 - - - . . Eb5 F5 | G5 - Bb5 G5 D5 - - - | F5 - - - . . D5 F5 |
        G5 - Bb5 C6 G5 - - - | F5 - - Ab5 C5 - - - | Ab4 - C5 Eb5 G5 - F5 - | Eb5 - - - - - . .`,
    },
    parts: [
      { sound: "bell", level: 0.5, pan: 0.2, melody: "AB" },
      { sound: "pad", level: 0.45, pan: -0.2, low: "G3", all: "x" },
      { sound: "electricPiano", level: 0.25, pan: -0.4, low: "Eb3", B: "1 5 7 10 - 7 5 -" },
      { sound: "subBass", level: 0.6, low: "Ab1", all: "1 - - - - 1 - ." },
      { sound: "kick", level: 0.6, all: "x . . . . . . o . . x . . . . ." },
      { sound: "brush", level: 0.12, pan: 0.2, all: ". x . x" },
    ],
  },
  // A show band's quick two-step in B flat: brass and stride piano.
  casino: {
    tempo: 176, beats: 4, swing: [0.6, 1], form: "AABA", level: 0.09, reverb: 0.6,
    A: {
      chords: "Bb6 | Bb6 | D7 | G7 | C7 | F7 | Bb6 G7 | C7 F7",
      melody: `F4 G4 Bb4 D5 - . D5 . | F5 - - D5 - - . . | F#4 A4 C5 D5 - . D5 . | F5 - - D5 B4 - . . |
        E5 - . E5 D5 - C5 - | A4 - C5 Eb5 - - D5 C5 | Bb4 - . D5 B4 - G4 . | C5 - . . F4 . . .`,
    },
    B: {
      chords: "Eb6 | Ebm6 | Bb6 | G7 | C7 | C7 | Cm7 | F7",
      melody: `G5 - - - Eb5 - C5 - | Gb5 - - - Eb5 - C5 - | F5 - - D5 - - Bb4 - | B4 - D5 - G5 - . . |
        G5 - - E5 - - C5 - | D5 - E5 - G5 - - - | G5 - Eb5 - C5 - Bb4 - | A4 - - C5 F5 . . .`,
    },
    parts: [
      { sound: "brass", level: 0.9, pan: 0.15, melody: "A" },
      { sound: "vibes", level: 0.8, pan: 0.15, melody: "B" },
      { sound: "piano", level: 0.65, pan: -0.3, low: "A3", all: ". . x . . . x ." },
      { sound: "brass", level: 0.4, pan: 0.4, low: "F3", A: ". | . . . . . x - .", B: "x - . x . . . ." },
      { sound: "uprightBass", level: 0.9, low: "Bb1", A: "1 . 5 .", B: "1 3 5 >" },
      { sound: "kick", level: 0.45, all: "x . x ." },
      { sound: "snare", level: 0.22, all: ". x . x | . x . x | . x . x | . . x . . o x o" },
      { sound: "ride", level: 0.22, pan: -0.3, all: "x . o o x . o o" },
    ],
  },
  // A minuet in G for piano and strings, with its middle in E minor and no drums.
  classical: {
    tempo: 104, beats: 3, form: "AABA", level: 0.095, reverb: 1.1,
    A: {
      chords: "G | D | Em | Bm | C | G | Am D7 D7 | G",
      melody: `B4 - D5 - G5 F#5 | A5 - F#5 - D5 - | G5 F#5 E5 F#5 G5 E5 | F#5 - - - D5 - |
        E5 G5 E5 D5 C5 E5 | D5 - B4 - G4 B4 | C5 E5 D5 C5 A4 F#4 | G4 - - - . .`,
    },
    B: {
      chords: "Em | B7 | Em | Am | D | G | A7 | D7",
      melody: `E5 - G5 - B5 - | A5 G5 F#5 E5 D#5 F#5 | E5 - B4 - G4 B4 | C5 - E5 - A5 G5 |
        F#5 E5 D5 E5 F#5 A5 | G5 - D5 - B4 D5 | C#5 E5 A5 G5 E5 C#5 | D5 - - - C5 A4`,
    },
    parts: [
      { sound: "piano", level: 1, pan: 0.15, melody: "AB" },
      { sound: "piano", level: 0.45, pan: -0.2, low: "A2", all: "1 5 8 10 8 5" },
      { sound: "strings", level: 0.16, pan: 0.35, low: "G3", A: "x - x", B: "x" },
      { sound: "strings", level: 0.25, pan: -0.3, low: "D2", A: "1 - 1", B: "1" },
    ],
  },
  // Synthwave in F sharp minor: arpeggios over four beats on the floor.
  neon: {
    tempo: 110, beats: 4, form: "AABB", level: 0.105, reverb: 1,
    A: {
      chords: "F#m | F#m | D | D | A | A | E | E",
      melody: `C#5 - - F#5 - - G#5 - | A5 - - G#5 - - F#5 - | F#5 - - - - - E5 D5 | A4 - - - - - . . |
        C#5 - - E5 - - F#5 - | E5 - - C#5 - - A4 - | B4 - - - - - C#5 B4 | G#4 - - - - - . .`,
    },
    B: {
      chords: "Bm | D | F#m | E | Bm | D | E | C#m",
      melody: `F#5 - F#5 E5 - D5 - B4 | A5 - - - F#5 - - - | A5 - A5 G#5 - F#5 - C#5 | G#5 - - - E5 - - - |
        F#5 - F#5 E5 - D5 - F#5 | A5 - - - B5 - A5 - | G#5 - - E5 - - B4 - | C#5 - - - - - . .`,
    },
    parts: [
      { sound: "synthLead", level: 0.6, melody: "AB" },
      { sound: "synthPluck", level: 0.33, pan: 0.45, low: "F#3", all: "1 5 8 10 8 5 1 5 8 10 8 5 1 5 8 5" },
      { sound: "strings", level: 0.25, pan: -0.45, low: "A3", all: "x" },
      { sound: "synthBass", level: 0.85, low: "F#1", all: "1 8 1 8 1 8 1 8" },
      { sound: "kick", level: 1.1, all: "x x x x" },
      { sound: "clap", level: 0.4, all: ". x . x" },
      { sound: "hat", level: 0.3, pan: -0.3, all: ". x . x . x . x" },
    ],
  },
  // Hard rock in D minor: galloping power chords, then a half-time chorus.
  heavy: {
    tempo: 148, beats: 4, form: "AABA", level: 0.08, reverb: 0.35,
    A: {
      chords: "Dm | Dm | F | C | Dm7 | Dm | Bb | A",
      melody: `D4 - - F4 - - G4 - | A4 - - - G4 F4 D4 - | F4 - - A4 - - C5 - | G4 - - - - - . . |
        D5 - - C5 - - A4 - | A4 G4 F4 G4 A4 - - - | F4 - - D4 - - F4 - | E4 - - - - - . .`,
    },
    B: {
      chords: "Gm | Bb | Dm | C | Gm | Bb | A | A",
      melody: `D5 - - - Bb4 - D5 - | F5 - - - - - D5 - | F5 - E5 - D5 - A4 - | E5 - - - - - . . |
        G5 - - - F5 - D5 - | F5 - - - D5 - Bb4 - | C#5 - - - E5 - - - | A4 - - - G4 F4 E4 C#4`,
    },
    parts: [
      { sound: "fuzzLead", level: 0.4, pan: 0.25, melody: "AB" },
      { sound: "fuzz", level: 1, pan: -0.25, low: "D2", A: "p - 1 1 1 . 1 1 p - 1 1 p - - .", B: "p - - p - - p -" },
      { sound: "synthBass", level: 0.7, low: "D1", all: "1 1 1 1 1 1 1 1" },
      { sound: "kick", level: 1.1, A: "x x . . x x . o", B: "x . . x . . . o" },
      { sound: "snare", level: 0.65, A: ". x . x", B: ". . x . | . . x . | . . x . | . . . . x o x x" },
      { sound: "ride", level: 0.3, pan: 0.35, all: "x x x x" },
    ],
  },
  // Funk in C Dorian: clavinet, congas and a busy bass.
  groovy: {
    tempo: 96, beats: 4, swing: [0.56, 0.5], form: "AABA", level: 0.125, reverb: 0.25,
    A: {
      chords: "Cm7 | F9 | Cm7 | F9 | Cm7 | F9 | Ab7 G7 | Cm7",
      melody: `C5 . Eb5 . . C5 . Bb4 C5 - . . G4 . Bb4 . | A4 - . F4 . . G4 - . . . . . . . . |
        C5 . Eb5 . . F5 . G5 Bb5 - . G5 . F5 Eb5 . | F5 - . Eb5 . . C5 - . . . . . . . . |
        G5 . G5 . . F5 . Eb5 G5 - . . C5 . Eb5 . | F5 - . C5 . . A4 - . . . . . G4 A4 Bb4 |
        C5 . . Eb5 . . Gb5 - F5 . . D5 . . B4 - | C5 - - . . . . . . . . . G4 . Bb4 .`,
    },
    B: {
      chords: "Fm7 | Bb9 | Ebmaj7 | Abmaj7 | Fm7 | Bb9 | Dm7b5 | G7",
      melody: `Ab4 - C5 Eb5 - F5 - . | D5 - - C5 Bb4 - . . | G4 - Bb4 D5 - Eb5 - . | C5 - - Eb5 G5 - . . |
        Ab5 - G5 F5 - Eb5 - C5 | D5 - - F5 - - . . | F5 . F5 Ab5 - F5 D5 C5 | B4 - D5 . G5 . . .`,
    },
    parts: [
      { sound: "organ", level: 0.65, pan: 0.2, melody: "A" },
      { sound: "brass", level: 0.7, pan: 0.2, melody: "B" },
      { sound: "clavinet", level: 0.85, pan: -0.4, low: "G3", all: ". . x . x . . x . x . . x . x ." },
      { sound: "synthBass", level: 1.1, low: "G1", all: "1 - . 1 . . 8 . 1 . 5 . . 7 8 >" },
      { sound: "kick", level: 1, all: "x . . o . . . . x . x . . . . ." },
      { sound: "snare", level: 0.45, all: ". . . . x . . o . o . . x . . ." },
      { sound: "hat", level: 0.28, pan: 0.3, all: "x o x o x o x o x o x o x o x x" },
      { sound: "conga", level: 0.3, pan: 0.5, all: ". . . . . . x o . . . x . . x ." },
    ],
  },
};
