// Turns a query into the spelling and the spacing that the pages use, before Sphinx searches.
(() => {
  const BRITISH_AND_AMERICAN = [
    [/([iy])s(?=e|ing|a[tb])/, "$1z"],
    [/([iy])z(?=e|ing|a[tb])/, "$1s"],
    [/(?<=...)or/, "our"],
    [/(?<=...)our/, "or"],
    [/ter(?=s?$)/, "tre"],
    [/tre(?=s?$)/, "ter"],
    [/l(?=ed|ing)/, "ll"],
    [/ll(?=ed|ing)/, "l"],
    [/se(?=s?$)/, "ce"],
    [/ce(?=s?$)/, "se"],
    [/gray/, "grey"],
    [/log(?=s?$)/, "logue"],
  ];
  // Other names for the terms of docs/ko/glossary.md. korean_search.js takes those that sound alike.
  const KOREAN = {
    "빔 서치": /빔 ?(탐색|검색)/g,
    "어휘 사전": /단어 ?(사전|집합)|보캐(뷸러리)?/g,
    "미세 조정": /파인 ?튜닝/g,
    "위치 인코딩": /포지셔널 ?[인엔]코딩/g,
    "정규 표현식": /정규식/g,
    인코: /엔코/g,
    토큰화: /토크나이[징즈]|토크나이제이션/g,
    말뭉치: /코퍼스/g,
    타깃: /타겟|타게트/g,
    에포크: /에폭|에포치/g,
    메시지: /메세지/g,
    파라미터: /파라메[터타]|매개 ?변수/g,
    기울기: /그[래레]이?디언트/g,
    과적합: /오버 ?피팅|과대 ?적합/g,
    그리디: /탐욕[적법]?/g,
    퍼플렉시티: /펄플렉[서시]티|혼란도/g,
    회전: /로[터타]리/g,
    알고리즘: /알고리듬/g,
  };

  const stemmer = new Stemmer();
  const pagesWith = (word) =>
    [Search._index.terms, Search._index.titleterms].map((index) => {
      const stem = stemmer.stemWord(word);
      return Object.hasOwn(index, stem) ? [index[stem]].flat() : [];
    });
  const isKnown = (word) => pagesWith(word).flat().length > 0;

  // Our prose has "normalise" and our code `normalize`, so each finds the pages of both.
  function respelled(word) {
    const others = BRITISH_AND_AMERICAN.map(([from, to]) => word.replace(from, to));
    const known = [...new Set([word, ...(word.length > 3 ? others : [])])].filter(isKnown);
    if (!known.length) return null;
    [Search._index.terms, Search._index.titleterms].forEach((index, kind) => {
      const pages = new Set(known.flatMap((each) => pagesWith(each)[kind]));
      if (pages.size) index[stemmer.stemWord(known[0])] = [...pages];
    });
    return known[0];
  }

  function inTwo(word) {
    for (let cut = word.length - 3; cut >= 2; cut--) {
      const halves = [word.slice(0, cut), word.slice(cut)].map(respelled);
      if (halves.every(Boolean)) return halves.join(" ");
    }
    return null;
  }

  // A term that a lesson defines, however it is spaced: topk, top k, 빔서치.
  function definedTerm(query) {
    const squashed = (text) => text.replace(/[\s_-]/g, "");
    const terms = Object.keys(Search._index.indexentries);
    if (terms.includes(query)) return query;
    return terms.find((term) => squashed(term) === squashed(query));
  }

  const search = Search.query;
  Search.query = (typed) => {
    let query = typed.normalize("NFKC").toLowerCase().trim();
    for (const [ours, theirs] of Object.entries(KOREAN)) query = query.replace(theirs, ours);
    query = (definedTerm(query) ?? query).replace(
      /(?<!\w)[a-z]+(?!\w)/g,
      (word) => (stopwords.has(word) ? word : (respelled(word) ?? inTwo(word) ?? word)),
    );
    search(definedTerm(query) ?? query);
  };
})();
