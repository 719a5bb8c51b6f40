#include "isa/modifiers.h"

#include <ctype.h>

/* Each word stands between dots. Shapes such as .m16n8k8 are known by their form. */
static const char vocabulary[] =
    /* Types */
    ".pred.b1.b8.b16.b32.b64.b128.b1024.u2.u4.u8.u16.u32.u64.s2.s4.s8.s16.s32.s64.u8x4.s8x4.u16x2.s16x2"
    ".f16.f16x2.bf16.bf16x2.tf32.f32.f32x2.f64.e4m3.e5m2.e3m2.e2m3.e2m1.ue8m0.ue4m3.s2f6x2.ue8m0x2"
    ".e4m3x2.e5m2x2.e3m2x2.e2m3x2.e2m1x2.e4m3x4.e5m2x4.e3m2x4.e2m3x4.e2m1x4.b8x16.b6x16_p32.b4x16_p64"
    ".v2.v4.v8.texref.samplerref.surfref"
    /* Arithmetic */
    ".lo.hi.wide.cc.sat.satfinite.relu.ftz.noftz.approx.full.NaN.xorsign.abs.oob.shiftamt.l.r.wrap.clamp"
    ".rn.rna.rz.rm.rp.rs.rni.rzi.rmi.rpi.pack.scaled::n2::ue8m0.f4e.b4e.rc8.ecl.ecr.rc16.po.shr7.shr15"
    ".eq.ne.lt.le.gt.ge.ls.hs.equ.neu.ltu.leu.gtu.geu.num.nan"
    ".finite.infinite.number.notanumber.normal.subnormal.add.inc.dec.min.max.and.or.xor.cas.exch.popc"
    /* Memory */
    ".global.local.const.param.param::entry.param::func.shared.shared::cta.shared::cluster.to"
    ".weak.volatile.mmio.relaxed.acquire.release.acq_rel.sc.cta.cluster.gpu.gl.sys.nc.ca.cg.cs.lu.cv.wb.wt"
    ".L1.L1::evict_normal.L1::evict_unchanged.L1::evict_first.L1::evict_last.L1::no_allocate"
    ".L2.L2::evict_normal.L2::evict_unchanged.L2::evict_first.L2::evict_last.L2::cache_hint"
    ".L2::64B.L2::128B.L2::256B.fractional.range.cvt.ld_reduce.acc::f16.acc::f32.ld.st.red.cp"
    /* Asynchronous copies */
    ".async.bulk.reduce.prefetch.commit_group.wait_group.wait_all.read.bulk_group.cp_mask.ignore_oob"
    ".mbarrier::complete_tx::bytes.multicast::cluster.multicast::cluster::all.cta_group::1.cta_group::2"
    ".tensor.tile.tile::gather4.tile::scatter4.im2col.im2col::w.im2col::w::128.im2col_no_offs"
    ".tensormap.tensormap::generic.cp_fenceproxy.replace.global_address.rank.box_dim.global_dim"
    ".global_stride.element_stride.elemtype.interleave_layout.swizzle_mode.swizzle_atomicity.fill_mode"
    /* Textures and surfaces */
    ".1d.2d.3d.4d.5d.a1d.a2d.cube.acube.2dms.a2dms.base.level.grad.g.b.a.p.trap.zero.width.height.depth"
    ".channel_data_type.channel_order.normalized_coords.force_unnormalized_coords.filter_mode.array_size"
    ".addr_mode_0.addr_mode_1.addr_mode_2.num_mipmap_levels.num_samples.memory_layout"
    /* Control and synchronisation */
    ".uni.idx.up.down.bfly.all.any.ballot.sync.aligned.warp.arrive.wait.launch_dependents.mask"
    ".proxy.alias.async::generic.mbarrier_init.sync_restrict::shared::cta.sync_restrict::shared::cluster"
    ".mbarrier.noinc.init.inval.expect_tx.complete_tx.arrive_drop.noComplete.test_wait.try_wait.parity"
    ".pending_count.try_cancel.query_cancel.is_canceled.get_first_ctaid"
    ".get_first_ctaid::x.get_first_ctaid::y.get_first_ctaid::z"
    /* Matrices */
    ".load.store.mma.mma_async.c.d.row.col.trans.sp.sp::ordered_metadata.fence.x1.x2.x4.x8.x16.x32.x64.x128"
    ".kind::f16.kind::tf32.kind::i8.kind::f8f6f4.kind::mxf8f6f4.kind::mxf4.kind::mxf4nvf4"
    ".block_scale.scale_vec::1X.scale_vec::2X.scale_vec::4X.block16.block32.ws.shift.ashift"
    ".alloc.dealloc.relinquish_alloc_permit.commit.mbarrier::arrive::one.wait::ld.wait::st"
    ".fence::before_thread_sync.fence::after_thread_sync.pack::16b.unpack::16b"
    ".16x32bx2.16x64b.16x128b.16x256b.32x32b.4x256b.32x128b.64x128b.128x128b.128x256b"
    ".warpx2::02_13.warpx2::01_23.warpx4"
    ".collector::a::fill.collector::a::use.collector::a::lastuse.collector::a::discard"
    ".collector::b0::fill.collector::b0::use.collector::b0::lastuse.collector::b0::discard"
    ".collector::b1::fill.collector::b1::use.collector::b1::lastuse.collector::b1::discard"
    ".collector::b2::fill.collector::b2::use.collector::b2::lastuse.collector::b2::discard"
    ".collector::b3::fill.collector::b3::use.collector::b3::lastuse.collector::b3::discard.";

/* The word at the front of the text, with its dot. */
static Text first_word(Text text) {
    const char *dot = memchr(text.data + 1, '.', text.length - 1);
    return (Text){text.data, dot ? (size_t)(dot - text.data) : text.length};
}

static bool is_stem_and_digit(Text word, Text stem) {
    return word.length > stem.length && text_starts_with(word, stem) &&
           isdigit((unsigned char)word.data[stem.length]);
}

static bool is_type(Text word) {
    static const char stems[][4] = {".b", ".u", ".s", ".f", ".e", ".bf", ".tf", ".ue"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (word.length > 2 && word.data[1] == stems[i][1] && is_stem_and_digit(word, text_of(stems[i])))
            return true;
    return false;
}

typedef enum { GROUP_OTHER, GROUP_SPACE, GROUP_TYPE, GROUP_COUNT } Group;

static Group group_of(Text word) {
    if (text_is(word, ".global") || text_starts_with(word, TEXT(".shared")))
        return GROUP_SPACE;
    return is_type(word) ? GROUP_TYPE : GROUP_OTHER;
}

bool modifiers_read(Text suffix, Modifiers *modifiers) {
    char words[GROUP_COUNT][sizeof modifiers->text];
    size_t lengths[GROUP_COUNT] = {0};
    if (suffix.length >= sizeof modifiers->text)
        return false;
    while (suffix.length) {
        Text word = first_word(suffix);
        Group group = group_of(word);
        memcpy(words[group] + lengths[group], word.data, word.length);
        lengths[group] += word.length;
        suffix = text_after(suffix, word.length);
    }
    modifiers->length = 0;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        memcpy(modifiers->text + modifiers->length, words[group], lengths[group]);
        modifiers->length += lengths[group];
    }
    /* A last dot lets every word end alike. */
    modifiers->text[modifiers->length] = '.';
    return true;
}

static bool is_shape(Text word) {
    return is_stem_and_digit(word, TEXT(".m")) && strspn(word.data + 2, "0123456789nk") == word.length - 2;
}

bool modifiers_are_known(const Modifiers *modifiers) {
    for (Text rest = {modifiers->text, modifiers->length}; rest.length;) {
        Text word = first_word(rest);
        if (!is_shape(word) && !memmem(vocabulary, sizeof vocabulary, word.data, word.length + 1))
            return false;
        rest = text_after(rest, word.length);
    }
    return true;
}

/* The words that one alternative of a pattern stands for; empty if there are none. */
static Text find_alternative(const Modifiers *modifiers, Text wanted) {
    char mark = wanted.data[wanted.length - 1];
    wanted.length -= mark == '*' || mark == '$';
    for (Text rest = {modifiers->text, modifiers->length}; rest.length >= wanted.length;
         rest = text_after(rest, first_word(rest).length)) {
        if (rest.data[1] != wanted.data[1] || !text_starts_with(rest, wanted))
            continue;
        if (mark == '*')
            return first_word(rest);
        if (mark == '$' ? rest.length == wanted.length : rest.data[wanted.length] == '.')
            return (Text){rest.data, wanted.length};
    }
    return (Text){0};
}

/* Tries the condition at *pattern, and moves past it. */
static bool take_condition(const Modifiers *modifiers, const char **pattern, Text *found) {
    bool negated = **pattern == '!';
    const char *next = *pattern + negated;
    *found = (Text){0};
    for (char separator = '|'; separator == '|'; next += separator != '\0') {
        Text alternative = {next, strcspn(next, "| ")};
        if (!found->length)
            *found = find_alternative(modifiers, alternative);
        next += alternative.length;
        separator = *next;
    }
    *pattern = next;
    return negated != (found->length != 0);
}

bool modifiers_match(const Modifiers *modifiers, const char *pattern) {
    Text found;
    while (*pattern)
        if (!take_condition(modifiers, &pattern, &found))
            return false;
    return true;
}

void modifiers_append_matched(Arena *arena, Buffer *out, const Modifiers *modifiers, const char *pattern) {
    Text found;
    while (*pattern && take_condition(modifiers, &pattern, &found))
        if (found.length)
            buffer_append(arena, out, found);
}
