"""The layouts in which other programs and fields write one sample in each column.

Names of columns are matched as `vocabulary.words` gives them, unless a field says otherwise.
"""

from dataclasses import dataclass

from pca_core.notices import N_, Phrase
from pca_core.tables.layout.source import Content

GENE_IDENTIFIER = (
    r"ENS[A-Z]{0,6}[GT]\d{11}.*|FB(gn|tr)\d{7}|WBGene\d{8}|A[Tt][1-5CM][Gg]\d{5}.*"
    r"|Y[A-P][LR]\d{3}[CW].*|[NX][MR]_\d{6,}.*|LOC_?(Os\d\dg)?\d{5,}.*|Os\d\d[gt]\d{7}.*"
    r"|(Solyc|Glyma\.?|Potri\.|Sobic\.|Zm)\d+[A-Za-z]{1,2}\d{5,}.*|TRINITY_DN\d+.*|(MSTRG\.|XLOC_)\d+"
    r"|[a-z]{3}-(miR|mir|let)-\d.*|gene[-_:].+"
)
GENE_SYMBOL = (
    r"(?i)(RP[LS]|MRP[LS]|ZNF|ZFP|TMEM|LINC|MIR|CCDC|ADAM(TS)?|ANKRD|ARHG(AP|EF)|ABC[A-G]|ABHD|ACOT"
    r"|NDUF[ABSV]|PSM[A-D]|TNFRSF|KRT|CXCL|CCL|DDX|USP|TRIM|WDR|OLFR|SNOR[AD]|EIF)\d+[A-Z]?\d*"
    r"|(SLC|COL|CYP)\d+[A-Z]\d+|C\d+orf\d+|Gm\d{4,}|\d{7}[A-Z]\d\dRik|RP\d+-\d+[A-Z]\d+\.\d+"
    r"|A[CLP]\d{6}\.\d+|A1BG|A2M|AAAS|AACS|AAMP|ACT[BG]1?|GAPDH|TP53|EGFR|BRCA[12]|MYC|KRAS|PTEN"
)
"""Large families and well-known genes: any long list of symbols has some of them."""
GENE_HEADING = (
    r"(ens(embl)? ?|entrez ?|hgnc |hugo |mgi )?(gene|gen|transcript|mi ?rna)s? ?"
    r"(ids?|names?|symbols?)?|(hugo|hgnc|mgi) symbol|ensembl( id)?|entrez( id)?|locus tag"
    r"|(target|tracking) id|ma gen|ten gen"
)
FEATURE_IDENTIFIER = (
    r"\w+_(at|st)|ILMN_\d+|cg\d{8}|A_\d\d_P\d+|HMDB\d{5,}|M\d{2,4}T\d+(_\d+)?"
    r"|(sp\|)?([OPQ]\d[A-Z\d]{3}\d|A0A[A-Z\d]{7})([-;|].*)?"
)
TAXON_IDENTIFIER = (
    r"(?i:z?otu|asv|denovo)[-_ ]?\d+.*|(D_0|[kdpcofgs])__.+|(Root|Bacteria|Archaea|Fungi)[;|].+"
    r"|[ACGT]{80,}"
)
COUNTER_ROW = (
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+|no_feature|ambiguous"
    r"|too_low_aQual|not_aligned|alignment_not_unique"
)
"""Reads that HTSeq, STAR or featureCounts could give to no gene."""
DECOY_ROW = r"(REV|CON)__.*"
ANNOTATION = (
    r"(gene |transcript |exon |eff(ective)? |sequence |tx )?(length|start|end|stop|width|size)"
    r"( bp| position| pos)?|chr(om(osome)?)?( name)?|seqnames?|strand|pos(ition)?|gc( content)?"
    r"|(row |average |precursor )?(m ?z|rt|retention (time|index)|ri|mass)( ?(med|min|max|s|sec))?"
    r"|npeaks|charge|(calc )?(mw|mol(ecular)? weight)( k ?da)?|(entrez|tax(onomy)?|ncbi).*"
    r"|gweight|gorder|base mean|log ?(2 )?(fc|cpm|fold change)|fold( change)?|lfc se|stat|ave expr"
    r"|(adj )?[pq] ?(val(ue)?|adj)|fdr|confidence"
)
"""Numbers that describe a gene, a peak or a protein, and belong to no sample."""
SPECTRAL_AXIS = (
    r"((.* )?wave ?(length|number)s?|raman ?shift|chemical shift|λ|2 ?(theta|θ)|buoc song|so song)"
    r"( .*)?|lambda nm|(wl |wn |x )?(nm|cm 1|1 cm)"
)
RUN_NAME = (
    r"(?i).+\.(cel|mzx?ml|cdf|raw|wiff|[bs]am|f(ast)?q|idat|gpr|fcs|spa|spc|dpt|jdx)(\.gz)?"
    r"|(GSM|[SED]RR)\d{5,}.*"
)
"""An instrument's file, or a sample's accession in a public archive."""


@dataclass(frozen=True)
class KnownLayout:
    """Every pattern that is given must match, in full."""

    sign: Phrase
    """Ends the sentence "The table was turned because …"."""
    preamble: str = ""
    """A line above the header, as written."""
    columns: tuple[str, ...] = ()
    """Each is the name of some column."""
    headers: str = ""
    """The names of most columns, as written."""
    corner: str = ""
    """The name of the column that names the rows."""
    vague: bool = False
    """That name also heads ordinary tables, so the values must show that columns are samples."""
    under_header: str = ""
    """The name of a row that describes the samples."""
    side: str = ""
    """The names of the rows, as written."""
    side_share: float = 0.8
    not_all: str = ""
    """Names that say nothing if every row has one."""
    axis: bool = False
    """The rows are named by numbers in order."""
    certain: bool = False
    """Otherwise the columns must also look like samples: a table about genes is not turned."""
    samples: tuple[str, ...] = ()
    """Families of columns as written, of which the first that occurs is taken; the pattern's
    group is the sample's name. If none occurs, every column of numbers is a sample."""
    sample_lines: str = ""
    """Lines of the preamble that describe the samples; the pattern's group names the column."""
    flags: str = ""
    """Columns in which a + marks a row that is no real variable."""
    content: Content = None
    """For "gene counts", the numbers must be whole as well."""


def _written_by(program: str) -> Phrase:
    return Phrase(N_("the file has the layout of {program}"), {"program": program})


_SPECTRUM = Phrase(N_("its first column is the axis of a spectrum"))
_GENES = Phrase(N_("its rows are named as genes"))
_FEATURES = Phrase(N_("its rows are named as probes, proteins or metabolites"))
_TAXA = Phrase(N_("its rows are named as taxa"))

KNOWN_LAYOUTS = (
    KnownLayout(_written_by("GCT"), preamble=r"#1\.[23]", certain=True),
    KnownLayout(
        _written_by("GEO"),
        corner="id ref",
        certain=True,
        sample_lines=r"!Sample_(?:(title|source_name)|characteristics)(?:_ch1)?",
    ),
    KnownLayout(
        _written_by("featureCounts"),
        columns=("geneid", "chr", "start", "end", "strand", "length"),
        certain=True,
        samples=(r"(?:.*[/\\])?(.+?)(?:[._]?Aligned.*|\.sorted)?(?:\.[bs]am)?",),
        content="gene counts",
    ),
    KnownLayout(
        _written_by("MaxQuant"),
        columns=("(majority )?protein ids|leading razor protein",),
        certain=True,
        samples=(
            r"LFQ[ .]intensity[ .](.+)",
            r"Reporter[ .]intensity[ .]corrected[ .](.+)",
            r"iBAQ[ .](?!peptides$)(.+)",
            r"Intensity[ .](.+)",
        ),
        flags="reverse|(potential )?contaminant|only identified by site",
    ),
    KnownLayout(_written_by("QIIME"), corner="(# )?otu id", certain=True),
    KnownLayout(
        _written_by("MetaboAnalyst"),
        corner="samples?( id| names?)?|name",
        under_header="label|class|group|condition|treatment|diagnosis",
        certain=True,
    ),
    KnownLayout(
        Phrase(N_("its rows are peaks, with a mass and a retention time")),
        columns=(r"(row |average )?m ?z( ?med)?", r"(row |average )?(rt|retention time)( ?\w+)?"),
        samples=(r"(.+?)(?:\.mzX?ML)? Peak area", r"(.+?)(?:\.mzX?ML)? Peak height"),
    ),
    KnownLayout(_SPECTRUM, corner=SPECTRAL_AXIS, axis=True, content="spectra"),
    KnownLayout(_SPECTRUM, corner="wl|wn|wvl|ppm", vague=True, axis=True, content="spectra"),
    KnownLayout(_GENES, side=COUNTER_ROW, side_share=0, content="gene counts"),
    KnownLayout(_GENES, side=GENE_IDENTIFIER, side_share=0.5, content="gene counts"),
    KnownLayout(_GENES, corner=GENE_HEADING, vague=True, content="gene counts"),
    KnownLayout(_GENES, side=GENE_SYMBOL, side_share=0.03, content="gene counts"),
    KnownLayout(_TAXA, side=TAXON_IDENTIFIER),
    KnownLayout(_TAXA, corner="(# )?(z?otu|asv)s? ?(id)?|taxon(omy)?|taxa|clade name", vague=True),
    # P00123 is a protein among other accessions, and among its like a patient or a product.
    KnownLayout(_FEATURES, side=FEATURE_IDENTIFIER, not_all=r"[OPQ]\d+"),
    KnownLayout(
        _FEATURES,
        corner=r"probe ?(set)? ?(id)?|(protein|peptide) (ids?|groups?|accessions?)|uniprot( id)?"
        r"|(metabolite|lipid)s?( id| name)?|feature ?id",
        vague=True,
    ),
    KnownLayout(Phrase(N_("its columns are named as samples or their files")), headers=RUN_NAME),
)
