//! The tables, as both databases have them. `migrations/` holds the constraints and indexes.

diesel::table! {
    change_log (seq) {
        seq -> BigInt,
        stamp -> BigInt,
        changes -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    site_settings (name) {
        name -> Text,
        value -> Text,
    }
}

diesel::table! {
    pictures (id) {
        id -> Text,
        holders -> BigInt,
        loose_until -> Nullable<BigInt>,
        is_guarded -> Bool,
        is_in_storage -> Bool,
    }
}

diesel::table! {
    picture_files (id) {
        id -> Text,
        bytes -> Binary,
    }
}

diesel::table! {
    diners (id) {
        id -> BigInt,
        handle -> Text,
        handle_key -> Text,
        name -> Text,
        name_key -> Text,
        bio -> Text,
        avatar -> Nullable<Text>,
        status -> SmallInt,
        role -> SmallInt,
        hides_lists -> Bool,
        is_suggestible -> Bool,
        password_hash -> Nullable<Text>,
        email -> Nullable<Text>,
        language -> Text,
        created_at -> BigInt,
        is_place -> Bool,
        imported_at -> Nullable<BigInt>,
        imported_as -> Nullable<Text>,
        has_imported_id -> Bool,
        may_change_handle -> Bool,
        approves_fans -> Bool,
        has_chosen_language -> Bool,
    }
}

diesel::table! {
    authenticators (diner_id) {
        diner_id -> BigInt,
        secret -> Text,
        last_step -> BigInt,
        guesses -> BigInt,
        next_guess_at -> BigInt,
    }
}

diesel::table! {
    recovery_codes (diner_id, digest) {
        diner_id -> BigInt,
        digest -> Text,
    }
}

diesel::table! {
    mail_failures (job_id) {
        job_id -> BigInt,
        diner_id -> BigInt,
        subject -> Text,
        reason -> Text,
        failed_at -> BigInt,
        job_kind -> Nullable<Text>,
        job_payload -> Nullable<Text>,
    }
}

diesel::table! {
    invitations (diner_id) {
        diner_id -> BigInt,
        mailed_at -> Nullable<BigInt>,
        accepted_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    places (diner_id) {
        diner_id -> BigInt,
        city -> Text,
        address -> Text,
        hours -> Text,
        phone -> Text,
        link -> Text,
        cover -> Nullable<Text>,
        time_zone -> Text,
    }
}

diesel::table! {
    place_teams (diner_id, place_id) {
        diner_id -> BigInt,
        place_id -> BigInt,
        role -> SmallInt,
    }
}

diesel::table! {
    site_pages (id) {
        id -> BigInt,
        page -> SmallInt,
        language -> Text,
        body -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    acceptances (diner_id, version_id) {
        diner_id -> BigInt,
        version_id -> BigInt,
        accepted_at -> BigInt,
    }
}

diesel::table! {
    sessions (id) {
        id -> BigInt,
        token_hash -> Text,
        diner_id -> BigInt,
        browser -> Text,
        created_at -> BigInt,
        expires_at -> BigInt,
    }
}

diesel::table! {
    links (token_hash) {
        token_hash -> Text,
        purpose -> SmallInt,
        diner_id -> Nullable<BigInt>,
        email -> Nullable<Text>,
        expires_at -> BigInt,
        issued_by -> Nullable<BigInt>,
    }
}

diesel::table! {
    answers (filling) {
        filling -> Text,
        answer -> Text,
        expires_at -> BigInt,
    }
}

diesel::table! {
    follows (diner_id, follow_diner_id) {
        diner_id -> BigInt,
        follow_diner_id -> BigInt,
        is_valid -> Bool,
        is_dated -> Bool,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

diesel::table! {
    blocks (diner_id, blocked_id) {
        diner_id -> BigInt,
        blocked_id -> BigInt,
    }
}

diesel::table! {
    dismissals (diner_id, dismissed_id) {
        diner_id -> BigInt,
        dismissed_id -> BigInt,
    }
}

diesel::table! {
    lotteries (id) {
        id -> BigInt,
        state -> SmallInt,
        plan -> Text,
        host_id -> BigInt,
        closes_at -> BigInt,
        photo -> Nullable<Text>,
        rules -> Nullable<Text>,
        secret -> Nullable<Text>,
        published_at -> Nullable<BigInt>,
        closed_at -> Nullable<BigInt>,
        entrant_count -> Nullable<BigInt>,
        entrants_sha256 -> Nullable<Text>,
        cancel_reason -> Nullable<Text>,
        cancelled_at -> Nullable<BigInt>,
        opens_at -> Nullable<BigInt>,
        is_unlisted -> Bool,
        guest_count -> BigInt,
        extra_chances -> BigInt,
        is_archived -> Bool,
        retry_close_at -> BigInt,
        series_id -> Nullable<BigInt>,
        series_week -> BigInt,
        successor_id -> Nullable<BigInt>,
        is_held -> Bool,
    }
}

diesel::table! {
    entries (lottery_id, diner_id) {
        lottery_id -> BigInt,
        diner_id -> BigInt,
        standing -> SmallInt,
        wants_mail -> SmallInt,
        created_at -> BigInt,
        source -> SmallInt,
        chances -> SmallInt,
        browser -> Nullable<BigInt>,
        strike_reason -> Nullable<Text>,
        shares_address -> Bool,
    }
}

diesel::table! {
    guests (lottery_id, number) {
        lottery_id -> BigInt,
        number -> BigInt,
        name -> Text,
        table_name -> Text,
        chances -> SmallInt,
    }
}

diesel::table! {
    visit_codes (lottery_id, number) {
        lottery_id -> BigInt,
        number -> BigInt,
        code -> Text,
        diner_id -> Nullable<BigInt>,
    }
}

diesel::table! {
    entry_addresses (lottery_id, digest) {
        lottery_id -> BigInt,
        digest -> Text,
        diner_id -> BigInt,
    }
}

diesel::table! {
    stage_pictures (lottery_id, slot) {
        lottery_id -> BigInt,
        slot -> BigInt,
        picture -> Text,
    }
}

diesel::table! {
    follow_waivers (lottery_id, diner_id) {
        lottery_id -> BigInt,
        diner_id -> BigInt,
    }
}

diesel::table! {
    entrant_lists (lottery_id, part) {
        lottery_id -> BigInt,
        part -> BigInt,
        ids -> Text,
    }
}

diesel::table! {
    draws (lottery_id) {
        lottery_id -> BigInt,
        proof -> Text,
        revealed -> BigInt,
        drawn_at -> BigInt,
        spotlight -> Nullable<Text>,
        spotlit_at -> BigInt,
    }
}

diesel::table! {
    awards (id) {
        id -> BigInt,
        lottery_id -> BigInt,
        prize -> BigInt,
        diner_id -> Nullable<BigInt>,
        code -> Text,
        is_held -> Bool,
        created_at -> BigInt,
        deadline -> BigInt,
        claimed_at -> Nullable<BigInt>,
        claimed_by -> Nullable<BigInt>,
        guest_number -> Nullable<BigInt>,
    }
}

diesel::table! {
    notifications (id) {
        id -> BigInt,
        diner_id -> BigInt,
        kind -> SmallInt,
        actor_id -> Nullable<BigInt>,
        subject_id -> Nullable<BigInt>,
        is_read -> Bool,
        created_at -> BigInt,
        is_withdrawn -> Bool,
        seen_until -> BigInt,
    }
}

diesel::table! {
    notification_marks (diner_id) {
        diner_id -> BigInt,
        read_through -> BigInt,
    }
}

diesel::table! {
    jobs (id) {
        id -> BigInt,
        kind -> Text,
        payload -> Text,
        diner_id -> Nullable<BigInt>,
        attempts -> BigInt,
        due_at -> BigInt,
        stamp -> BigInt,
    }
}

diesel::table! {
    audit_log (id) {
        id -> BigInt,
        actor_id -> Nullable<BigInt>,
        act -> Text,
        diner_id -> Nullable<BigInt>,
        lottery_id -> Nullable<BigInt>,
        note -> Text,
        created_at -> BigInt,
        successor_id -> Nullable<BigInt>,
        key_name -> Nullable<Text>,
    }
}

diesel::table! {
    notes (id) {
        id -> BigInt,
        author_id -> BigInt,
        place_id -> Nullable<BigInt>,
        off_page_of -> Nullable<BigInt>,
        audience -> SmallInt,
        is_pinned -> Bool,
        created_at -> BigInt,
        edited_at -> Nullable<BigInt>,
        body -> Text,
        photos -> Text,
        repliers -> SmallInt,
        reply_count -> BigInt,
        thread_version -> BigInt,
        may_have_likes -> Bool,
    }
}

diesel::table! {
    likes (note_id, diner_id) {
        note_id -> BigInt,
        diner_id -> BigInt,
        is_valid -> Bool,
        liked_at -> BigInt,
    }
}

diesel::table! {
    weekly_letters (diner_id) {
        diner_id -> BigInt,
        token -> Text,
        due_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    reports (id) {
        id -> BigInt,
        reporter_id -> BigInt,
        diner_id -> BigInt,
        note_id -> Nullable<BigInt>,
        reason -> Text,
        quote -> Text,
        created_at -> BigInt,
        reply_id -> Nullable<BigInt>,
        photos -> Nullable<Text>,
    }
}

diesel::table! {
    removals (id) {
        id -> BigInt,
        diner_id -> BigInt,
        thing -> SmallInt,
        reason -> Text,
        quote -> Text,
        written_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    member_sheets (id) {
        id -> BigInt,
        encoding -> Text,
        created_at -> BigInt,
        file -> Binary,
    }
}

diesel::table! {
    member_imports (sheet_id) {
        sheet_id -> BigInt,
        started_at -> BigInt,
        percent -> SmallInt,
        outcome -> Nullable<Text>,
    }
}

diesel::table! {
    hidden_likers (diner_id) {
        diner_id -> BigInt,
    }
}

diesel::table! {
    source_tallies (lottery_id, source) {
        lottery_id -> BigInt,
        source -> SmallInt,
        entrants -> BigInt,
    }
}

diesel::table! {
    offer_consents (diner_id) {
        diner_id -> BigInt,
        agrees -> Bool,
        words -> Text,
        source -> SmallInt,
        decided_at -> BigInt,
    }
}

diesel::table! {
    member_records (diner_id) {
        diner_id -> BigInt,
        number -> Nullable<Text>,
        phone -> Nullable<Text>,
        home_place_id -> Nullable<BigInt>,
        language -> Nullable<Text>,
        number_key -> Nullable<Text>,
        phone_key -> Nullable<Text>,
    }
}

diesel::table! {
    departures (digest) {
        digest -> Text,
        departure -> SmallInt,
    }
}

diesel::table! {
    mailed_codes (browser) {
        browser -> Text,
        stamp -> BigInt,
        address -> Text,
        diner_id -> Nullable<BigInt>,
        digest -> Nullable<Text>,
        wrong_tries -> BigInt,
        is_proved -> Bool,
        expires_at -> BigInt,
    }
}

diesel::table! {
    wrong_tries (allowance) {
        allowance -> Text,
        tries -> BigInt,
        ends_at -> BigInt,
    }
}

diesel::table! {
    vouchers (id) {
        id -> BigInt,
        code -> Text,
        diner_id -> BigInt,
        place_id -> BigInt,
        also_at -> Text,
        gift -> Text,
        lottery_id -> Nullable<BigInt>,
        mailbox -> Nullable<BigInt>,
        created_at -> BigInt,
        expires_at -> BigInt,
        remind_at -> Nullable<BigInt>,
        is_void -> Bool,
        used_at -> Nullable<BigInt>,
        used_by -> Nullable<BigInt>,
    }
}

diesel::table! {
    stamp_cards (id) {
        id -> BigInt,
        needed -> SmallInt,
        reward -> Text,
        valid_days -> BigInt,
    }
}

diesel::table! {
    card_places (card_id, place_id) {
        card_id -> BigInt,
        place_id -> BigInt,
        left_at -> BigInt,
    }
}

diesel::table! {
    held_cards (id) {
        id -> BigInt,
        diner_id -> BigInt,
        card_id -> BigInt,
        needed -> SmallInt,
        reward -> Text,
        valid_days -> BigInt,
        stamps -> SmallInt,
        begun_at -> BigInt,
        voucher_id -> Nullable<BigInt>,
    }
}

diesel::table! {
    code_batches (id) {
        id -> BigInt,
        place_id -> BigInt,
        made_by -> BigInt,
        size -> BigInt,
        created_at -> BigInt,
        expires_at -> BigInt,
        is_void -> Bool,
    }
}

diesel::table! {
    place_codes (code) {
        code -> BigInt,
        place_id -> BigInt,
        given_by -> BigInt,
        state -> SmallInt,
        expires_at -> BigInt,
        batch_id -> Nullable<BigInt>,
        number -> BigInt,
        session_id -> Nullable<BigInt>,
        held_by -> Nullable<BigInt>,
        held_until -> BigInt,
        printed_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    visits (id) {
        id -> BigInt,
        diner_id -> BigInt,
        place_id -> BigInt,
        code -> BigInt,
        day -> Nullable<BigInt>,
        created_at -> BigInt,
        given_by -> BigInt,
        is_from_screen -> Bool,
        card_id -> Nullable<BigInt>,
        scanned_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    listed_stamps (diner_id) {
        diner_id -> BigInt,
        place_id -> BigInt,
        listed -> SmallInt,
        given -> SmallInt,
    }
}

diesel::table! {
    named_links (id) {
        id -> BigInt,
        place_id -> BigInt,
        name -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    arrivals (diner_id) {
        diner_id -> BigInt,
        place_id -> Nullable<BigInt>,
        source -> SmallInt,
        brought_by -> Nullable<BigInt>,
        shares_mailbox -> Bool,
        created_at -> BigInt,
    }
}

diesel::table! {
    thank_lines (lottery_id) {
        lottery_id -> BigInt,
        passed -> BigInt,
        given -> BigInt,
    }
}

diesel::table! {
    monthly_tallies (month, place_id, source, figure) {
        month -> BigInt,
        place_id -> BigInt,
        source -> SmallInt,
        figure -> SmallInt,
        total -> BigInt,
    }
}

diesel::table! {
    monthly_letters (diner_id) {
        diner_id -> BigInt,
        month -> BigInt,
        due_at -> BigInt,
    }
}

diesel::table! {
    fan_requests (star_id, fan_id) {
        star_id -> BigInt,
        fan_id -> BigInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    saved_notes (diner_id, note_id) {
        diner_id -> BigInt,
        note_id -> BigInt,
        saved_at -> BigInt,
    }
}

diesel::table! {
    note_words (id) {
        id -> BigInt,
        words -> Text,
    }
}

diesel::table! {
    replies (id) {
        id -> BigInt,
        note_id -> BigInt,
        writer_id -> BigInt,
        body -> Text,
        audience -> SmallInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    push_subscriptions (session_id) {
        session_id -> BigInt,
        diner_id -> BigInt,
        endpoint_digest -> BigInt,
        endpoint -> Text,
        p256dh -> Text,
        auth -> Text,
    }
}

diesel::table! {
    push_topics_off (diner_id, topic) {
        diner_id -> BigInt,
        topic -> SmallInt,
    }
}

diesel::table! {
    push_pauses (service) {
        service -> BigInt,
        began_at -> BigInt,
        ends_at -> BigInt,
    }
}

diesel::table! {
    announcements (note_id) {
        note_id -> BigInt,
        place_id -> BigInt,
        due_at -> BigInt,
        has_begun -> Bool,
        is_stopped -> Bool,
        told -> BigInt,
        mailed -> BigInt,
        pushed -> BigInt,
        opened -> BigInt,
        unsubscribed -> BigInt,
    }
}

diesel::table! {
    announcement_marks (diner_id, note_id, mark) {
        diner_id -> BigInt,
        note_id -> BigInt,
        mark -> SmallInt,
        made_at -> BigInt,
    }
}

diesel::table! {
    mutes (diner_id, place_id) {
        diner_id -> BigInt,
        place_id -> BigInt,
    }
}

diesel::table! {
    api_keys (id) {
        id -> BigInt,
        digest -> Text,
        name -> Text,
        kind -> SmallInt,
        owner_id -> Nullable<BigInt>,
        maker_id -> Nullable<BigInt>,
        created_at -> BigInt,
        used_at -> Nullable<BigInt>,
        audited_at -> BigInt,
    }
}

diesel::table! {
    api_answers (token) {
        token -> Text,
        request -> Text,
        status -> BigInt,
        body -> Text,
        expires_at -> BigInt,
    }
}

diesel::table! {
    receipts (place_id, name) {
        place_id -> BigInt,
        name -> BigInt,
        code -> BigInt,
        expires_at -> BigInt,
        is_void -> Bool,
    }
}

diesel::table! {
    events (id) {
        id -> BigInt,
        kind -> SmallInt,
        diner_id -> Nullable<BigInt>,
        place_id -> Nullable<BigInt>,
        lottery_id -> Nullable<BigInt>,
        day -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

diesel::table! {
    webhooks (id) {
        id -> BigInt,
        url -> Text,
        kinds -> BigInt,
        secret -> Text,
        former_secret -> Text,
        former_until -> BigInt,
        maker_id -> BigInt,
        state -> SmallInt,
        queued_through -> BigInt,
        failures -> BigInt,
        failing_since -> BigInt,
        busy_until -> BigInt,
        rests_until -> BigInt,
    }
}

diesel::table! {
    webhook_deliveries (id) {
        id -> BigInt,
        webhook_id -> BigInt,
        event_id -> Nullable<BigInt>,
        queued_at -> BigInt,
        due_at -> Nullable<BigInt>,
        is_delivered -> Bool,
        attempts -> BigInt,
        tried_at -> Nullable<BigInt>,
        outcome -> Text,
    }
}

diesel::joinable!(webhooks -> diners (maker_id));
diesel::joinable!(invitations -> diners (diner_id));
diesel::joinable!(picture_files -> pictures (id));
diesel::joinable!(card_places -> stamp_cards (card_id));
diesel::joinable!(source_tallies -> lotteries (lottery_id));
diesel::joinable!(places -> diners (diner_id));
diesel::joinable!(acceptances -> site_pages (version_id));
diesel::joinable!(sessions -> diners (diner_id));
diesel::joinable!(entries -> diners (diner_id));
diesel::joinable!(entries -> lotteries (lottery_id));
diesel::joinable!(awards -> lotteries (lottery_id));

diesel::allow_tables_to_appear_in_same_query!(
    awards,
    blocks,
    diners,
    dismissals,
    draws,
    entries,
    follow_waivers,
    follows,
    lotteries,
    notification_marks,
    notifications,
    places,
    place_teams,
    sessions
);

diesel::allow_tables_to_appear_in_same_query!(acceptances, site_pages);
diesel::allow_tables_to_appear_in_same_query!(diners, invitations);
diesel::allow_tables_to_appear_in_same_query!(member_imports, member_sheets);
diesel::allow_tables_to_appear_in_same_query!(picture_files, pictures);
diesel::allow_tables_to_appear_in_same_query!(card_places, stamp_cards);
diesel::allow_tables_to_appear_in_same_query!(lotteries, source_tallies);
diesel::allow_tables_to_appear_in_same_query!(notes, saved_notes);
diesel::allow_tables_to_appear_in_same_query!(api_keys, diners);
diesel::allow_tables_to_appear_in_same_query!(diners, webhooks);
