// Sphinx matches whole words, and a Korean word comes with its particle attached. So a query loses
// its particles, and what is left matches every word of the index that holds it.
function splitQuery(query) {
  return query.match(/[가-힣]+|(?:(?![가-힣])[\p{Letter}\p{Number}_])+/gu) ?? [];
}

(() => {
  const HANGUL = /^[가-힣]+$/;
  const PARTICLE =
    "[이가을를은는의도만와과뿐]|에서?|에게서?|한테서?|께서?|으?로[서써]?|부터|까지|보다|처럼|마다|" +
    "만큼|대로|조차|마저|밖에|같이|끼리|하고|이?(?:란|랑|나마?|든지?|라[고는도면서]?|며|야말로)";
  const ENDING = "이다|입니다|인|인가|하다|하기|하는|한다|합니다";
  // They stack, as in 토큰들로부터의.
  const PARTICLES = new RegExp(`^(?=.)들?(?:(?:${PARTICLE}){0,3}|${ENDING})$`);
  const words = () => [...Object.keys(Search._index.terms), ...Object.keys(Search._index.titleterms)];
  // One syllable inside a word is mostly chance: 열 is not what 배열 is about.
  const holds = (word, part) => (part.length > 1 ? word.includes(part) : word.startsWith(part));

  // 온도 and 길이 only look as if they end in a particle: the pages have 온도를 and 길이가.
  function withoutParticle(word, known) {
    const isNoun = (stem) => [..."이가을를"].some((particle) => known.has(stem + particle));
    if (isNoun(word) && !word.endsWith("들")) return word;
    const stems = [...word].map((_, cut) => word.slice(0, cut)).slice(1).reverse();
    const possible = stems.filter((stem) => PARTICLES.test(word.slice(stem.length)));
    const isWord = (stem) => stem.length > 1 && [...known].some((other) => other.startsWith(stem));
    return possible.find((stem) => isNoun(stem) && !stem.endsWith("들")) ?? possible.findLast(isWord) ?? word;
  }

  // Loanwords are spelled by ear: 에텐션 and 어텐션, 써치 and 서치, 윈도우 and 윈도.
  const ALIKE = ["ᅦᅢᅥᅧᅡ", "ᅵᅱ", "ᅩᅭ", "ᄉᄊ", "ᄏᄁ", "ᄇᄈ", "ᄌᄍ"];
  const sound = (word) =>
    [...word.normalize("NFD").replaceAll("ᅩ우".normalize("NFD"), "ᅩ")]
      .map((jamo) => ALIKE.find((group) => group.includes(jamo))?.[0] ?? jamo)
      .join("");

  // The word as the pages write it, or null. 바이트쌍인코딩 is 바이트 쌍 인코딩 here.
  function asWritten(typed, known, shortest = 3) {
    const word = withoutParticle(typed, known);
    if ([...known].some((other) => holds(other, word))) return word;
    for (let end = typed.length; end >= shortest; end--) {
      if (end < typed.length && !PARTICLES.test(typed.slice(end))) continue;
      const key = sound(typed.slice(0, end));
      const alike = [...known].find((other) => sound(other) === key);
      if (alike) return withoutParticle(alike, known);
    }
    for (let cut = word.length - 2; cut > 0; cut--) {
      if (!known.has(word.slice(0, cut))) continue;
      const rest = asWritten(word.slice(cut), known, 2);
      return rest && `${word.slice(0, cut)} ${rest}`;
    }
    return null;
  }

  const query = Search.query;
  Search.query = (typed) => {
    const known = new Set(words());
    const plain = typed.normalize("NFC").replace(/([^\s가-힣]?)([가-힣]+)/g, (_, before, word) =>
      /\w/.test(before) && PARTICLES.test(word)
        ? before
        : before + (asWritten(word, known) ?? word),
    );
    query(plain);
  };

  function pagesWith(term, excluded) {
    for (const index of HANGUL.test(term) ? [Search._index.terms, Search._index.titleterms] : []) {
      const pages = Object.keys(index).flatMap((word) => (holds(word, term) ? index[word] : []));
      index[term] = [...new Set(pages)];
    }
    return searchTerms(new Set([term]), excluded);
  }

  // Sphinx takes a word of two letters as optional, and most Korean words have two.
  const searchTerms = Search.performTermsSearch;
  Search.performTermsSearch = (terms, excluded) => {
    const [first = [], ...others] = [...terms].map((term) => pagesWith(term, excluded));
    const SCORE = 4;
    return first.filter((result) => {
      const same = others.map((results) => results.find(([page]) => page === result[0]));
      same.forEach((other) => (result[SCORE] += other?.[SCORE]));
      return same.every(Boolean);
    });
  };
})();
