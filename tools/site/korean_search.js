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

  // 어휘사전 is written 어휘 사전 here.
  function spaced(word, known) {
    if ([...known].some((other) => holds(other, word))) return word;
    for (let cut = word.length - 2; cut > 1; cut--) {
      const halves = [word.slice(0, cut), withoutParticle(word.slice(cut), known)];
      if (halves.every((half) => known.has(half))) return halves.join(" ");
    }
    return word;
  }

  const query = Search.query;
  Search.query = (typed) => {
    const known = new Set(words());
    const plain = typed.normalize("NFC").replace(/([^\s가-힣]?)([가-힣]+)/g, (_, before, word) =>
      /\w/.test(before) && PARTICLES.test(word)
        ? before
        : before + spaced(withoutParticle(word, known), known),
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
